// The values that all of the scene's shaders share. render/scenery.py writes them once per frame.
// Only vertex shaders read them: a software GL would fetch each one again for every pixel.
layout(std140) uniform Frame {
    vec4 view;          // the camera's centre and size, in tiles
    vec4 flow_offsets;  // of the conveyors, and of the goal's field
    vec4 wash;          // slow motion's tint for the scenery, and its strength from 0 to 1
    vec2 scroll;        // how far the camera is from the level's bottom left, in tiles
    float progress;     // how far it is across the level, from 0 to 1
    float rows;         // the picture's height in pixels
    float drift;        // the effect clock's phase, from 0 to 1 in a minute
    float machine;      // the same for gears. It runs backwards in a rewind
    float dial;         // the hand on the moon, in turns
    float brightness;   // of the background, which a hitstop and focus dim
    float spark_seconds;

    // The theme, in the order of `Colours` in view/scene/themes.py.
    vec3 zenith, sky, horizon, halo, cloud;
    vec3 far_hills, middle_hills, near_hills;
    vec3 wall, rock, topsoil, ledge;
    vec4 sun;  // x and y in the sky, the radius of its disc; and how bright the stars are
};

const float TURN = 6.2831853;

// The sky has its own units, from the picture's centre. They are tiles in a 16:9 window.
vec2 sky_size() {
    return view.zw * max(30.0 / view.z, 17.0 / view.w);
}

// From 0 to 1 as the camera climbs. The nearer a part of the background is, the more it sinks.
float altitude() {
    return max(scroll.y, 0.0) / (abs(scroll.y) + 30.0);
}

// A colour of the sky or the ground, as slow motion shows it. See view/scene/looks.py.
vec3 washed(vec3 light) {
    float grey = dot(light, vec3(0.3, 0.5, 0.2));
    return mix(light, wash.rgb * grey / (1.0 + grey), wash.a);
}

// `place` is measured from the centre of a picture of this size, with y down.
vec4 to_clip(vec2 place, vec2 size) {
    return vec4(vec2(2.0, -2.0) * place / size, 0.0, 1.0);
}

vec4 project(vec2 world) {
    return to_clip(world - view.xy, view.zw);
}
