//! The vertices and faces of a Wavefront OBJ file.
//!
//! The crates that read this format give no line for a bad index, and cut a concave face into triangles outside it.

use mote_physics::math::{Vec3, Vector};

use super::source::{Encoding, decode};

/// Statements that carry no surface: textures, normals, groups, materials, loose edges and points.
const IGNORED: &[&str] = &["vt", "vn", "vp", "o", "g", "s", "mg", "l", "p", "mtllib", "usemtl", "maplib", "usemap"];

#[derive(Default)]
pub(super) struct Mesh {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// Fails with the line and the cause. With `flat`, every z must be 0.
pub(super) fn read(bytes: &[u8], flat: bool) -> Result<Mesh, (usize, String)> {
    // Names and comments come in any encoding, and nothing here reads them.
    let text = decode(bytes, Encoding::Any).map_err(|line| (line, "this is not text".to_owned()))?;
    let mut mesh = Mesh::default();
    let mut faces = Vec::new();
    let mut statement = String::new();
    for (line, text) in (1..).zip(text.lines().chain([""])) {
        let text = text.split('#').next().unwrap_or_default().trim_end();
        statement.extend([" ", text.trim_end_matches('\\')]);
        if text.ends_with('\\') {
            continue;
        }
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => mesh.points.push(vertex(words, flat).map_err(|cause| (line, cause))?),
            Some("f") => faces.push((line, face(words, mesh.points.len()).map_err(|cause| (line, cause))?)),
            Some(word) if !IGNORED.contains(&word) => {
                let word: String = word.escape_debug().take(24).collect();
                return Err((line, format!("`{word}` is not part of a polygon mesh in the OBJ format")));
            }
            _ => {}
        }
        statement.clear();
    }
    for (line, corners) in faces {
        mesh.add_face(&corners).map_err(|cause| (line, cause))?;
    }
    Ok(mesh)
}

/// What follows z is a weight or a colour.
fn vertex<'t>(mut words: impl Iterator<Item = &'t str>, flat: bool) -> Result<Vec3, String> {
    let mut number = || {
        let word = words.next().ok_or("a vertex needs x, y and z")?;
        let hint = if word.contains(',') { "; write decimals with a point, and spaces between numbers" } else { "" };
        let number = word.parse::<f32>().ok().filter(|number| number.is_finite());
        number.map(|number| number + 0.0).ok_or_else(|| format!("`{word}` is not a finite number{hint}"))
    };
    let point = Vec3::new(number()?, number()?, number()?);
    if flat && point.z != 0.0 { Err(format!("z must be 0 in a 2D scene, not {}", point.z)) } else { Ok(point) }
}

/// The corners, counted from 0. A negative number counts back from the `vertices` read so far.
fn face<'t>(words: impl Iterator<Item = &'t str>, vertices: usize) -> Result<Vec<u32>, String> {
    let corner = |word: &str| {
        let number = word.split('/').next().and_then(|number| number.parse::<i32>().ok());
        match number.ok_or_else(|| format!("`{word}` is not the number of a vertex"))? {
            0 => Err("vertices are counted from 1, not 0".to_owned()),
            number @ 1.. => Ok(number.unsigned_abs() - 1),
            number => u32::try_from(vertices as i64 + i64::from(number))
                .map_err(|_| format!("there is no vertex {number}: only {vertices} come before this line")),
        }
    };
    let corners = words.map(corner).collect::<Result<Vec<_>, _>>()?;
    match corners.len() {
        3..=crate::limits::FACE_CORNERS => Ok(corners),
        count => Err(format!("a face must have 3 to {} corners, not {count}", crate::limits::FACE_CORNERS)),
    }
}

impl Mesh {
    fn add_face(&mut self, corners: &[u32]) -> Result<(), String> {
        let point = |&corner: &u32| {
            let missing = || format!("there is no vertex {}: the file has {}", corner + 1, self.points.len());
            self.points.get(corner as usize).copied().ok_or_else(missing)
        };
        let points = corners.iter().map(point).collect::<Result<Vec<_>, _>>()?;
        self.triangles.extend(triangulate(&points).into_iter().map(|triangle| triangle.map(|i| corners[i])));
        Ok(())
    }
}

/// A fan from the first corner, as modelling programs draw a quad, unless that would fold over.
fn triangulate(points: &[Vec3]) -> Vec<[usize; 3]> {
    let fan: Vec<_> = (2..points.len()).map(|i| [0, i - 1, i]).collect();
    let area = |&[a, b, c]: &[usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]);
    let normal = fan.iter().map(area).fold(Vec3::ZERO, |sum, area| sum + area);
    if fan.iter().all(|triangle| area(triangle).dot(normal) >= 0.0) {
        return fan;
    }
    let across = (0..3).max_by(|&a, &b| normal.get(a).abs().total_cmp(&normal.get(b).abs())).unwrap_or_default();
    let shadow = points.iter().map(|point| [1, 2].map(|turn| f64::from(point.get((across + turn) % 3))));
    let mut corners = Vec::<usize>::new();
    earcut::Earcut::new().earcut(shadow, &[], &mut corners);
    let wound_as_face =
        |&[a, b, c]: &[usize; 3]| if area(&[a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    corners.as_chunks().0.iter().map(wound_as_face).collect()
}
