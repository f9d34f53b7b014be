//! From a surface's name to its picture: through a `.skin` file, and often a shader script.

use std::{collections::BTreeMap, sync::Arc};

use image::RgbaImage;

use super::archive::{Archive, normalised};
use crate::art::texture;

const MAX_SCRIPTS: usize = 256;

/// The shader of each surface that a `.skin` file names.
pub(super) fn shaders_by_surface(skin: &str) -> BTreeMap<String, String> {
    let entry = |line: &str| {
        let (surface, shader) = line.split_once(',')?;
        Some((surface.trim().to_lowercase(), normalised(shader.trim().trim_matches('"'))))
    };
    skin.lines().filter_map(entry).collect()
}

/// One pass of a shader.
#[derive(Debug, Default, PartialEq)]
struct Layer {
    picture: String,
    /// Whether the texture's alpha cuts out its shape. Otherwise the alpha is a gloss mask.
    cut_out: bool,
    reflection: bool,
}

pub(super) struct SkinLoader {
    shaders: BTreeMap<String, Vec<Layer>>,
    pictures: BTreeMap<String, Arc<RgbaImage>>,
}

impl SkinLoader {
    pub(super) fn new(archive: &mut Archive) -> Self {
        let is_script = |name: &&str| name.starts_with("scripts/") && name.ends_with(".shader");
        let scripts: Vec<_> = archive.names().filter(is_script).take(MAX_SCRIPTS).map(str::to_owned).collect();
        // Unreadable scripts are skipped, because they may belong to another model.
        let shaders = scripts.iter().filter_map(|name| archive.text(name).ok()).flat_map(|text| shaders_in(&text));
        Self { shaders: shaders.collect(), pictures: BTreeMap::new() }
    }

    /// The shader's main picture, or `None` if the archive has none for it.
    pub(super) fn picture(&mut self, archive: &mut Archive, shader: &str) -> Result<Option<Arc<RgbaImage>>, String> {
        if let Some(picture) = self.pictures.get(shader) {
            return Ok(Some(picture.clone()));
        }
        let layers = self.shaders.get(stem(shader)).into_iter().flatten().enumerate();
        // Only the bottom layer can make a surface see-through.
        let scripted = layers
            .filter(|(_, layer)| !layer.reflection)
            .map(|(index, layer)| (&*layer.picture, layer.cut_out && index == 0));
        let file_of = |name: &str| {
            let mut files = ["tga", "jpg", "png", "jpeg"].iter().map(|ending| format!("{}.{ending}", stem(name)));
            files.find(|file| archive.has(file))
        };
        let found = scripted.chain([(shader, false)]).find_map(|(name, cut_out)| Some((file_of(name)?, cut_out)));
        let Some((file, cut_out)) = found else { return Ok(None) };
        let mut picture = archive.read(&file, texture::decode)?;
        if !cut_out {
            for pixel in picture.pixels_mut() {
                pixel[3] = u8::MAX;
            }
        }
        Ok(Some(self.pictures.entry(shader.into()).or_insert(Arc::new(picture)).clone()))
    }
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')).map_or(name, |(stem, _)| stem)
}

fn shaders_in(script: &str) -> Vec<(String, Vec<Layer>)> {
    let script = script.to_lowercase().replace('{', " { ").replace('}', " } ");
    let mut words = script.lines().flat_map(|line| line.split("//").next().unwrap_or("").split_whitespace());
    let mut shaders = Vec::<(String, Vec<Layer>)>::new();
    let mut depth = 0_usize;
    while let Some(word) = words.next() {
        let layers = shaders.last_mut().map(|(_, layers)| layers);
        match (word, depth, layers) {
            ("{", 1, Some(layers)) => layers.push(Layer::default()),
            ("{" | "}", ..) => {}
            (name, 0, _) => shaders.push((stem(&normalised(name)).into(), Vec::new())),
            (_, 2, Some(layers)) => match (word, layers.last_mut()) {
                ("map" | "clampmap", Some(layer)) => layer.picture = normalised(words.next().unwrap_or("")),
                ("alphafunc" | "blend" | "gl_src_alpha", Some(layer)) => layer.cut_out = true,
                ("environment", Some(layer)) => layer.reflection = true,
                _ => {}
            },
            _ => {}
        }
        match word {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    shaders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skin_is_read_in_any_case_with_or_without_commas_after_tags() {
        let skin = shaders_by_surface("tag_head\r\nH_Head, Models\\Players\\Ada\\Head.TGA\r\n\r\n");
        assert_eq!(Vec::from_iter(skin), [("h_head".into(), "models/players/ada/head.tga".into())]);
    }

    #[test]
    fn a_script_names_each_layers_picture() {
        let script = "// wings\nmodels/a/Wing\n{\n cull disable\n {map /models/a/skin.tga\n alphaFunc GE128}\n}";
        let layer = Layer { picture: "models/a/skin.tga".into(), cut_out: true, reflection: false };
        assert_eq!(shaders_in(script), [("models/a/wing".into(), vec![layer])]);
    }
}
