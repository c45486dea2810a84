-- vec3 and quat. The engine finds their metatables in the registry, and gives them to the values that it makes.
local _, registry = ...

local acos, cos, sin, sqrt, format, type = math.acos, math.cos, math.sin, math.sqrt, string.format, type
local setmetatable, getmetatable = setmetatable, getmetatable

local vector_type, rotation_type = {__index = {}}, {__index = {}}
local vector, rotation = vector_type.__index, rotation_type.__index
registry.vec3, registry.quat = vector_type, rotation_type

local function make_vector(x, y, z)
    return setmetatable({x = x or 0, y = y or 0, z = z or 0}, vector_type)
end
vec3 = make_vector

function vector_type.__add(a, b)
    return make_vector(a.x + b.x, a.y + b.y, a.z + b.z)
end

function vector_type.__sub(a, b)
    return make_vector(a.x - b.x, a.y - b.y, a.z - b.z)
end

function vector_type.__mul(a, factor)
    if type(a) == "number" then
        a, factor = factor, a
    end
    return make_vector(a.x * factor, a.y * factor, a.z * factor)
end

function vector_type.__div(a, divisor)
    return a * (1 / divisor)
end

function vector_type.__unm(a)
    return a * -1
end

function vector_type.__eq(a, b)
    return a.x == b.x and a.y == b.y and a.z == b.z
end

function vector_type.__tostring(a)
    return format("vec3(%g, %g, %g)", a.x, a.y, a.z)
end

function vector.dot(a, b)
    return a.x * b.x + a.y * b.y + a.z * b.z
end

function vector.cross(a, b)
    return make_vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
end

function vector.length(a)
    return sqrt(a:dot(a))
end

function vector.normalized(a)
    local length = a:length()
    return length > 0 and a / length or make_vector()
end

function vector.lerp(a, b, share)
    return a + (b - a) * share
end

local function make_rotation(x, y, z, w)
    return setmetatable({x = x, y = y, z = z, w = w}, rotation_type)
end

quat = {}

function quat.about(axis, angle)
    local part = make_vector(axis.x, axis.y, axis.z):normalized() * sin(angle / 2)
    return make_rotation(part.x, part.y, part.z, cos(angle / 2))
end

-- In the order of world files: about Z, then X, then Y.
function quat.euler(x, y, z)
    return make_rotation(0, sin(y / 2), 0, cos(y / 2)) * make_rotation(sin(x / 2), 0, 0, cos(x / 2)) *
        make_rotation(0, 0, sin(z / 2), cos(z / 2))
end

function rotation_type.__mul(a, b)
    if getmetatable(b) == vector_type then
        local axis = make_vector(a.x, a.y, a.z)
        local twice = axis:cross(b) * 2
        return b + twice * a.w + axis:cross(twice)
    end
    return make_rotation(
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z)
end

function rotation_type.__tostring(a)
    return format("quat(%g, %g, %g, %g)", a.x, a.y, a.z, a.w)
end

function rotation.inverse(a)
    return make_rotation(-a.x, -a.y, -a.z, a.w)
end

function rotation.slerp(a, b, share)
    local cosine = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w
    local sign = cosine < 0 and -1 or 1 -- the shorter way
    local from, to = 1 - share, share
    if cosine * sign < 0.999999 then
        local angle = acos(cosine * sign)
        from, to = sin(from * angle) / sin(angle), sin(to * angle) / sin(angle)
    end
    to = to * sign
    return make_rotation(a.x * from + b.x * to, a.y * from + b.y * to, a.z * from + b.z * to, a.w * from + b.w * to)
end
