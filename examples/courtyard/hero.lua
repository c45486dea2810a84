-- The player: footsteps from the animator's events, and a count of the coins.

local collected = 0

local function play_footstep(self, gain)
    sound.play("step.wav", {at = self.world_position, gain = gain, pitch = 0.85 + 0.3 * math.random(), distance = 4})
end

function on_event(self, name, weight)
    -- A clip that is fading out gives its events too.
    if name == "step" and weight > 0.5 and self.character.grounded then
        play_footstep(self, input.is_held("run") and 0.9 or 0.5)
    end
end

function update(self)
    if self.character.landed and world.get_time() > 0.1 then
        play_footstep(self, 1.2)
    end
end

-- Each coin rings a little higher than the last, and lights one more bead under the screen.
function on_message(self, name)
    if name ~= "coin" then
        return
    end
    collected = collected + 1
    sound.play("chime.wav", {gain = 0.6, pitch = 2 ^ ((collected - 1) / 6)})
    local beads = world.find("beads"):get_children()
    if beads[collected] then
        beads[collected].material = {color = "#ffc53d", emissive = "#ffb020", emissive_strength = 4}
    end
    if collected == #beads then
        print("All " .. collected .. " coins!")
        for _, row in ipairs(world.find_all("crowd")) do
            row.crowd.clips = {"Jump", "Wave"}
        end
    end
end
