-- Guards on the string functions that can run for long in C, where no instruction is counted and nothing can
-- interrupt them. A match is refused if its worst case is too long.
local spend = ...

local MOST_STEPS <const> = 5e8
local BYTES_PER_INSTRUCTION <const> = 16

local error, tostring, type = error, tostring, type
local find, gmatch, gsub, match, rep, sub = string.find, string.gmatch, string.gsub, string.match, string.rep, string.sub

string.dump = nil
getmetatable("").__metatable = false

function string.rep(text, count, separator)
    spend(count / BYTES_PER_INSTRUCTION)
    return rep(text, count, separator)
end

-- Where the character, class or set that starts at `first` ends.
local function find_class_end(pattern, first)
    local start = sub(pattern, first, first)
    if start ~= "[" then
        return start == "%" and first + 1 or first
    end
    local last = sub(pattern, first + 1, first + 1) == "^" and first + 2 or first + 1
    repeat
        last = last + (sub(pattern, last, last) == "%" and 2 or 1)
    until last > #pattern or sub(pattern, last, last) == "]"
    return last
end

local function measure_longest_run(text, class)
    if #class == 1 and class ~= "." then
        class = match(class, "%p") and "%" .. class or class
    end
    local longest = 0
    for first, after in gmatch(text, "()" .. class .. "+()") do
        longest = after - first > longest and after - first or longest
    end
    return longest
end

-- The most steps that matching at one place can take: each repetition multiplies the ways to reach what follows.
local function count_steps(text, pattern)
    local ways, steps, at = 1.0, 0, 1
    while at <= #pattern and steps <= MOST_STEPS do
        local last = find_class_end(pattern, at)
        local item, suffix = sub(pattern, at, last), sub(pattern, last + 1, last + 1)
        local cost = #item
        if item == "%b" then
            last, cost = last + 2, #text
        elseif item == "%f" then
            last = find_class_end(pattern, last + 1)
            cost = last - at
        elseif match(item, "^%%%d") then
            cost = #text
        elseif item ~= "(" and item ~= ")" and match(suffix, "[?*+-]") then
            if (#text + 0.0) * #item > MOST_STEPS then
                return MOST_STEPS + 1
            end
            spend(#text * #item / BYTES_PER_INSTRUCTION)
            ways = ways * (1 + (suffix == "?" and 1 or measure_longest_run(text, item)))
            last = last + 1
        end
        steps, at = steps + ways * cost, last + 1
    end
    return steps
end

local function as_text(value)
    if type(value) ~= "string" and type(value) ~= "number" then
        error("a string is needed, not " .. type(value))
    end
    return tostring(value)
end

local function check_steps(text, steps)
    spend(#text / BYTES_PER_INSTRUCTION)
    if steps > MOST_STEPS then
        error("this pattern could take too long on " .. #text .. " bytes")
    end
end

-- `extra` is the work that each match adds.
local function check_match(text, pattern, may_anchor, extra)
    text, pattern = as_text(text), as_text(pattern)
    local is_anchored = may_anchor and sub(pattern, 1, 1) == "^"
    local steps = count_steps(text, is_anchored and sub(pattern, 2) or pattern) + extra
    check_steps(text, is_anchored and steps or steps * (#text + 1.0))
end

function string.find(text, pattern, start, is_plain)
    if is_plain then
        check_steps(as_text(text), (#as_text(text) + 0.0) * #as_text(pattern))
    else
        check_match(text, pattern, true, 0)
    end
    return find(text, pattern, start, is_plain)
end

function string.match(text, pattern, start)
    check_match(text, pattern, true, 0)
    return match(text, pattern, start)
end

function string.gmatch(text, pattern, start)
    check_match(text, pattern, false, 0)
    return gmatch(text, pattern, start)
end

function string.gsub(text, pattern, replacement, count)
    check_match(text, pattern, true, type(replacement) == "string" and #replacement or 0)
    return gsub(text, pattern, replacement, count)
end
