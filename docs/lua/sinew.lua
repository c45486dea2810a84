---@meta
-- What Sinew gives its scripts, for the Lua language server. Name this folder in its `workspace.library`.

---@class vec3
---@field x number
---@field y number
---@field z number
---@operator add(vec3): vec3
---@operator sub(vec3): vec3
---@operator mul(number): vec3
---@operator div(number): vec3
---@operator unm: vec3
local Vec3 = {}

---@param x? number
---@param y? number
---@param z? number
---@return vec3
function vec3(x, y, z) end

---@param other vec3
---@return number
function Vec3:dot(other) end

---@param other vec3
---@return vec3
function Vec3:cross(other) end

---@return number
function Vec3:length() end

---Zero stays zero.
---@return vec3
function Vec3:normalized() end

---@param other vec3
---@param share number
---@return vec3
function Vec3:lerp(other, share) end

---@class quat
---@field x number
---@field y number
---@field z number
---@field w number
---@operator mul(quat): quat
---@operator mul(vec3): vec3
local Quat = {}

quat = {}

---@param axis vec3
---@param radians number
---@return quat
function quat.about(axis, radians) end

---Radians about Z, then X, then Y.
---@param x number
---@param y number
---@param z number
---@return quat
function quat.euler(x, y, z) end

---@return quat
function Quat:inverse() end

---@param other quat
---@param share number
---@return quat
function Quat:slerp(other, share) end

---@alias Point vec3|number[]
---@alias Color vec3|number[]|string Linear, or "#rrggbb" in sRGB.

---@class Mesh
---@field positions Point[]
---@field indices? integer[] From 1, and three a triangle. Default: the positions in order.
---@field normals? Point[] Default: flat shading.
---@field uvs? number[][]
---@field colors? number[][] Linear, with alpha.

---@class Entity: Description
---@field name string
---@field position vec3
---@field rotation quat
---@field scale vec3|number
---@field world_position vec3 It cannot be set.
---@field exists boolean The one key that an entity still has once it is gone.
Entity = {}

---The first of that name below it.
---@param name string
---@return Entity?
function Entity:find(name) end

---@return Entity[]
function Entity:get_children() end

---Copies it and all below it, under the same parent.
---@return Entity
function Entity:clone() end

---It goes, with all below it, when every script has had its turn.
function Entity:destroy() end

---Sets its position, and no picture shows it on its way.
---@param position Point
function Entity:teleport(position) end

---Turns its -Z to a point in world space.
---@param point Point
function Entity:look_at(point) end

---Calls `on_message` of its script, in the next step.
---@param name string
---@param value? number
function Entity:send(name, value) end

---Fades its animator to a state or a clip.
---@param name string
---@param fade? number Seconds. Default: 0.2.
function Entity:play(name, fade) end

---@param name string
---@param value? number|boolean Default: 1, which also sets a trigger.
function Entity:set_parameter(name, value) end

---@param name string
---@return number
function Entity:get_parameter(name) end

---@param layer? integer From 1.
---@return string name Of the state, or else of the clip.
---@return number time
---@return boolean finished
function Entity:get_state(layer) end

---Holds a morph target at a weight.
---@param name string
---@param weight number
function Entity:set_morph(name, weight) end

---Makes the mesh its model, in place of any model or shape.
---@param mesh Mesh
function Entity:build_mesh(mesh) end

---Has one node of its model draw the mesh of another entity's node.
---@param node? string Default: the first that has a mesh.
---@param source? Entity|false Nil restores the node's own mesh, and false draws nothing.
---@param source_node? string
function Entity:swap_mesh(node, source, source_node) end

---@class Query
---@field radius? number
---@field mask? integer The layers that it finds. Default: all.
---@field ignore? Entity
---@field triggers? boolean Find them too.

---@class Cast: Query
---@field from Point
---@field direction Point
---@field distance? number Default: no limit.

---@class Overlap: Query
---@field at Point

---@class Contact
---@field entity Entity
---@field distance number How far a cast went, or how deep an overlap is.
---@field point vec3
---@field normal vec3

world = {}

---@param description Description
---@return Entity
function world.spawn(description) end

---@param name string
---@return Entity?
function world.find(name) end

---@param component string
---@return Entity[]
function world.find_all(component) end

---@return number seconds At the end of this step.
function world.get_time() end

---Moves a ray or a ball until it meets a collider or a character.
---@param cast Cast
---@return Contact?
function world.cast(cast) end

---The deepest 64 colliders and characters that a ball is in.
---@param overlap Overlap
---@return Contact[]
function world.overlap(overlap) end

input = {}

---@return number right
---@return number ahead
function input.get_move() end

---@return number right Radians in this step.
---@return number up
function input.get_look() end

---@param action string
---@return boolean
function input.is_held(action) end

---Whether it began since the step before.
---@param action string
---@return boolean
function input.was_pressed(action) end

---@class Voice
---@field at? Point Default: it has no place.
---@field gain? number
---@field pitch? number
---@field distance? number It has its whole gain up to here.

sound = {}

---Plays a file once.
---@param file string
---@param voice? Voice
function sound.play(file, voice) end

---What a script may define.

---@type fun(self: Entity)?
start = nil

---@type fun(self: Entity, dt: number, time: number)?
update = nil

---@type fun(self: Entity, name: string, weight: number)?
on_event = nil

---@type fun(self: Entity, name: string, value: number, sender: Entity?)?
on_message = nil
