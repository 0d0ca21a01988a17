//! Draws egui's meshes with macroquad.

use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Primitive};
use egui::{TextureId, TexturesDelta};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;
use std::collections::HashMap;

const VERTEX_SHADER: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
varying highp vec2 uv;
varying lowp vec4 colour;
uniform mat4 Projection;
void main() {
    gl_Position = Projection * vec4(position, 1);
    uv = texcoord;
    colour = color0 / 255.0;
}";

const FRAGMENT_SHADER: &str = "#version 100
varying highp vec2 uv;
varying lowp vec4 colour;
uniform sampler2D Texture;
void main() {
    gl_FragColor = colour * texture2D(Texture, uv);
}";

pub struct Painter {
    /// egui's colours are premultiplied by alpha, and macroquad's are not.
    material: Material,
    textures: HashMap<TextureId, Texture2D>,
}

impl Painter {
    pub fn new() -> Self {
        let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let color_blend = Some(BlendState::new(Equation::Add, BlendFactor::One, behind));
        let pipeline_params = PipelineParams { color_blend, ..Default::default() };
        let shader = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
        let material =
            load_material(shader, MaterialParams { pipeline_params, ..Default::default() });
        Self { material: material.expect("the shaders are valid"), textures: HashMap::new() }
    }

    pub fn paint(&mut self, changes: TexturesDelta, meshes: Vec<ClippedPrimitive>, scale: f32) {
        for (id, change) in changes.set {
            self.upload(id, &change);
        }
        gl_use_material(&self.material);
        for ClippedPrimitive { clip_rect, primitive } in meshes {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let (corner, size) = (clip_rect.min * scale, clip_rect.size() * scale);
            clip(Some((
                corner.x as i32,
                corner.y as i32,
                size.x.ceil() as i32,
                size.y.ceil() as i32,
            )));
            let vertices = mesh.vertices.iter().map(|vertex| Vertex {
                position: vec3(vertex.pos.x, vertex.pos.y, 0.0),
                uv: vec2(vertex.uv.x, vertex.uv.y),
                color: vertex.color.to_array(),
                normal: Vec4::ZERO,
            });
            draw_mesh(&Mesh {
                vertices: vertices.collect(),
                indices: mesh.indices.iter().map(|&index| index as u16).collect(),
                texture: self.textures.get(&mesh.texture_id).cloned(),
            });
        }
        clip(None);
        gl_use_default_material();
        self.textures.retain(|id, _| !changes.free.contains(id));
    }

    fn upload(&mut self, id: TextureId, change: &ImageDelta) {
        let ImageData::Color(pixels) = &change.image;
        let [width, height] = pixels.size.map(|side| side as u16);
        let bytes = pixels.pixels.iter().flat_map(|pixel| pixel.to_array()).collect();
        let image = Image { bytes, width, height };
        if let Some([x, y]) = change.pos {
            self.textures[&id].update_part(&image, x as i32, y as i32, width.into(), height.into());
        } else {
            self.textures.insert(id, Texture2D::from_image(&image));
        }
    }
}

/// Confines drawing to a left, top, width and height in pixels.
fn clip(area: Option<(i32, i32, i32, i32)>) {
    // SAFETY: the reference is dropped before macroquad is called again.
    unsafe { get_internal_gl() }.quad_gl.scissor(area);
}
