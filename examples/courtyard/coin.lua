-- A pickup. It spins until the player walks into its trigger, then tells the player's script and flies off.

local home, taken_at

function start(self)
    home = self.position
end

function update(self, dt, time)
    local visitor = self.collider.visitor
    if visitor and not taken_at then
        taken_at = time
        visitor:send("coin")
    end

    local flight = taken_at and (time - taken_at) / 0.4 or 0
    local bob = 0.06 * math.sin(2.5 * time + home.z)
    self.position = home + vec3(0, bob + 1.2 * flight, 0)
    self.rotation = quat.euler(math.pi / 2, 2 * time + home.z + 12 * flight, 0)
    self.scale = math.max(1 - flight * flight, 0.01)
    if flight >= 1 then
        self:destroy()
    end
end
