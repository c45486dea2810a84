-- Replacements in the basic and table libraries. Lua's own loop in C, where no instruction is counted, or give an
-- order that differs from run to run.
local spend = ...

-- A script can change the globals, but not these.
local error, pcall, rawget, select, type = error, pcall, rawget, select, type
local raw_next, raw_pairs, raw_setmetatable = next, pairs, setmetatable
local raw_concat, raw_unpack = table.concat, table.unpack
local raw_randomseed = math.randomseed

local function check_table(value, caller)
    if type(value) ~= "table" then
        error(caller .. " needs a table, not " .. type(value))
    end
end

-- Finalisers run with hooks off, and both they and weak tables show when the collector runs.
function setmetatable(object, metatable)
    if type(metatable) == "table" and (rawget(metatable, "__gc") ~= nil or rawget(metatable, "__mode") ~= nil) then
        error("scripts cannot have __gc or __mode")
    end
    return raw_setmetatable(object, metatable)
end

-- Lua would call the handler from inside the hook that raised the error.
function xpcall(body, handler, ...)
    local function finish(succeeded, ...)
        if succeeded then
            return true, ...
        end
        return false, (select(2, pcall(handler, ...)))
    end
    return finish(pcall(body, ...))
end

function math.randomseed(seed, more)
    return raw_randomseed(seed or 0, more)
end

local function move(source, first, last, to, target)
    target = target or source
    local shift = to - first
    if shift > 0 then
        for i = last, first, -1 do
            target[i + shift] = source[i]
        end
    else
        for i = first, last do
            target[i + shift] = source[i]
        end
    end
    return target
end
table.move = move

function table.insert(list, ...)
    check_table(list, "insert")
    local count, place, value = #list, ...
    if select("#", ...) == 1 then
        place, value = count + 1, place
    elseif select("#", ...) ~= 2 or place < 1 or place > count + 1 then
        error("insert needs a value, or a place within the list and a value")
    end
    move(list, place, count, place + 1)
    list[place] = value
end

function table.remove(list, place)
    check_table(list, "remove")
    local count = #list
    place = place or count
    if place ~= count and (place < 1 or place > count + 1) then
        error("remove needs a place within the list")
    end
    local value = list[place]
    move(list, place + 1, count, place)
    list[place > count and place or count] = nil
    return value
end

function table.concat(list, separator, first, last)
    first, last = first or 1, last or #list
    spend(last + 0.0 - first)
    return raw_concat(list, separator, first, last)
end

function table.unpack(list, first, last)
    first, last = first or 1, last or #list
    spend(last + 0.0 - first)
    return raw_unpack(list, first, last)
end

local function is_less(a, b)
    return a < b
end

-- A merge sort, which keeps equal items in their order. Lua's takes pivots from the clock.
local function sort_range(list, first, last, precedes, spare)
    if first >= last then
        return
    end
    local middle = (first + last) // 2
    sort_range(list, first, middle, precedes, spare)
    sort_range(list, middle + 1, last, precedes, spare)
    move(list, first, middle, 1, spare)
    local left, right, left_count = 1, middle + 1, middle - first + 1
    while left <= left_count do
        local place = left + right - left_count - 1
        if right <= last and precedes(list[right], spare[left]) then
            list[place], right = list[right], right + 1
        else
            list[place], left = spare[left], left + 1
        end
    end
end

function table.sort(list, precedes)
    check_table(list, "sort")
    sort_range(list, 1, #list, precedes or is_less, {})
end

-- Keys that have no order of their own are numbered as they are first met.
local RANKS <const> = {number = 1, string = 2, boolean = 3, userdata = 4, table = 5, ["function"] = 6, thread = 7}
local serials, serial_count = raw_setmetatable({}, {__mode = "k"}), 0

local function get_serial(key)
    if not serials[key] then
        serial_count = serial_count + 1
        serials[key] = serial_count
    end
    return serials[key]
end

local function key_precedes(a, b)
    local rank, other = RANKS[type(a)], RANKS[type(b)]
    if rank ~= other then
        return rank < other
    elseif rank == RANKS.boolean then
        return b and not a
    elseif rank >= RANKS.table then
        return get_serial(a) < get_serial(b)
    end
    return a < b
end

function next(object, previous)
    local least
    for key in raw_next, object do
        if (previous == nil or key_precedes(previous, key)) and (least == nil or key_precedes(key, least)) then
            least = key
        end
    end
    if least == nil then
        return nil
    end
    return least, rawget(object, least)
end

function pairs(object)
    local iterator, state, start = raw_pairs(object)
    if iterator ~= raw_next then
        return iterator, state, start -- from __pairs
    end
    check_table(object, "pairs")
    local keys, count, is_sorted = {}, 0, true
    for key in raw_next, object do
        is_sorted = is_sorted and (count == 0 or key_precedes(keys[count], key))
        count = count + 1
        keys[count] = key
    end
    if not is_sorted then
        sort_range(keys, 1, count, key_precedes, {})
    end
    local place = 0
    return function()
        while place < count do
            place = place + 1
            local value = rawget(object, keys[place])
            if value ~= nil then
                return keys[place], value
            end
        end
    end
end
