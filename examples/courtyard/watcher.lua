-- The screen's camera. It follows the player, and zooms to keep the same size in the picture.

local FRAME_HEIGHT <const> = 2.4

function update(self)
    local hero = world.find("hero")
    if hero then
        local target = hero.world_position + vec3(0, 0.7, 0)
        local distance = math.max((target - self.world_position):length(), 1.5)
        self:look_at(target)
        self.camera.fov = 2 * math.atan(FRAME_HEIGHT / 2, distance)
    end
end
