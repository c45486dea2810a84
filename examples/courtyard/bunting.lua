-- A mesh built from numbers: flags on a line that sags along the entity's X, and sways.

local LENGTH <const>, SAG <const>, FLAG_COUNT <const> = 20, 0.8, 36
local COLORS <const> = {{0.8, 0.08, 0.05, 1}, {0.95, 0.6, 0.05, 1}, {0.03, 0.4, 0.4, 1}, {0.9, 0.85, 0.75, 1}}
local ROPE <const> = {0.1, 0.07, 0.05, 1}

-- `flags` is how far along the line, counted in flags.
local function get_point(flags, drop)
    local across = 2 * flags / FLAG_COUNT - 1
    return vec3(across * LENGTH / 2, SAG * (across * across - 1) - drop, 0)
end

function start(self)
    local mesh = {positions = {}, colors = {}}
    local function add_triangle(color, ...)
        for _, corner in ipairs({...}) do
            table.insert(mesh.positions, corner)
            table.insert(mesh.colors, color)
        end
    end
    for i = 0, FLAG_COUNT - 1 do
        add_triangle(COLORS[i % #COLORS + 1], get_point(i + 0.15, 0.02), get_point(i + 0.5, 0.45), get_point(i + 0.85, 0.02))
        add_triangle(ROPE, get_point(i, 0), get_point(i, 0.02), get_point(i + 1, 0))
        add_triangle(ROPE, get_point(i, 0.02), get_point(i + 1, 0.02), get_point(i + 1, 0))
    end
    self:build_mesh(mesh)
    self.material = {double_sided = true}
end

function update(self, dt, time)
    self.rotation = quat.euler(0.12 * math.sin(1.3 * time + self.position.z), 0, 0)
end
