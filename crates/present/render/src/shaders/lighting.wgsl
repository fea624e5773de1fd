// All the light that a surface sends to the eye, exposed. It takes no derivative and reads no material.

fn surface_response(lobes: Lobes, to_light: vec3f) -> vec3f {
    // #if material
    if LAYERS != 0u {
        return layered_response(lobes, to_light);
    }
    // #end
    return response(lobes, to_light);
}

// Whether light from a direction can matter, and so is worth its shadow.
fn takes_light(normal: vec3f, toward: vec3f) -> bool {
    // #if material
    if has_layer(TRANSMISSION) || has_layer(CLEARCOAT) {
        return true;
    }
    // #end
    return dot(normal, toward) > 0.0;
}

fn direct_light(lobes: Lobes, position: vec3f, pixel: vec2f) -> vec3f {
    var sum = vec3f();
    for (var sun = 0u; sun < view.sun_count; sun++) {
        if takes_light(lobes.normal, view.suns[sun].toward) {
            let light = sun_light(sun, position, lobes.normal);
            sum += surface_response(lobes, light.toward) * light.illuminance;
        }
    }
    let near = lights_near(pixel, position);
    for (var nth = 0u; nth < near.y; nth++) {
        let slot = nth_light(near, nth);
        let offset = local_lights[slot].position - view.eye - position;
        if dot(offset, offset) * local_lights[slot].inverse_range_squared >= 1.0 {
            continue;
        }
        // #if AreaLight
        if lit_with(AREAS) && local_lights[slot].kind == AREA {
            let luminance = undimmed(local_lights[slot], position, lobes.normal);
            if greatest(luminance) > 0.0 {
                sum += from_area(lobes, local_lights[slot], offset) * luminance;
            }
            continue;
        }
        // #end
        if takes_light(lobes.normal, offset) {
            let light = local_light(slot, position, lobes.normal);
            sum += surface_response(lobes, light.toward) * light.illuminance;
        }
    }
    return sum / PI;
}

fn reflected(surface: MetalRough, pixel: vec2f) -> vec3f {
    let to_eye = toward_eye(surface.position);
    var lobes = lobes_of(surface, to_eye, vec3f(DIELECTRIC_F0), 1.0);
    var coat = lobes;
    var is_coated = false;
    // #if material
    if LAYERS != 0u {
        lobes = layered_lobes(surface, to_eye);
        coat = stack.coat;
        is_coated = has_layer(CLEARCOAT);
    }
    // #end
    var sky = SkyShare(vec3f(1.0), vec3f(1.0), vec3f(1.0));
    // #if Shadows
    if lit_with(SKY_SHADOWS) {
        sky = sky_shadow(surface.position, pixel, lobes, coat, is_coated);
    }
    // #end
    let direct = direct_light(lobes, surface.position, pixel);
    let around = around_at(surface, pixel);
    // #if material
    if LAYERS != 0u {
        return direct + layered_ambient(surface, lobes, around, sky);
    }
    // #end
    if !has_surroundings() {
        return direct;
    }
    let glossy = ambient_specular(around, surface.normal, to_eye, surface.roughness, true, sky.glossy);
    return direct + glossy * gloss_of(lobes) + ambient_diffuse(around, surface.normal, lobes.diffuse, sky.matte) * lobes.diffuse;
}
