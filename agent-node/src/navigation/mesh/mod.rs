//! The navigation mesh: convex polygons on any number of storeys, joined by portals and links.

mod bake;
mod bins;
mod funnel;
mod links;
mod outlines;
mod rectangles;
pub(super) mod search;

use std::sync::OnceLock;

use muss_protocol::{
    Vec2, Vec3,
    geometry::{flat, lift, nearest_on_segment},
};

use self::bins::Bins;
use super::Gait;

/// A polygon follows the ground to within this, and the next storey is further away.
pub(super) const STOREY: f32 = 1.2;
/// How far off the mesh a soldier can be, beside a wall or on an edge.
const OFF_MESH: f32 = 0.9;
/// A line through more polygons than this is not followed to its end.
const MAX_CROSSED: usize = 128;

pub(super) struct Polygon {
    /// In the order that has the inside on the side of `perp`.
    pub corners: Vec<Vec3>,
    /// How many times its length a way across it counts.
    pub cost: f32,
    /// There is room only to crouch.
    pub is_low: bool,
    /// Polygons that can be walked between share one.
    region: u32,
}

impl Polygon {
    fn new(corners: Vec<Vec3>, cost: f32, is_low: bool) -> Self {
        Self { corners, cost, is_low, region: u32::MAX }
    }

    fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    fn contains(&self, place: Vec2) -> bool {
        self.edges().all(|(from, to)| flat(to - from).perp_dot(place - flat(from)) >= 0.0)
    }

    /// Its point that is nearest to a place, at the height of its corners weighted by their nearness.
    fn nearest(&self, place: Vec2) -> Vec3 {
        let on_edges = self.edges().map(|(from, to)| nearest_on_segment(place, flat(from), flat(to)));
        let on_edge = || on_edges.min_by_key(|point| point.distance_squared(place).to_bits()).unwrap_or(place);
        let place = if self.contains(place) { place } else { on_edge() };
        let weight = |corner: &Vec3| (flat(*corner).distance_squared(place) + 1e-4).recip();
        let total: f32 = self.corners.iter().map(weight).sum();
        lift(place, self.corners.iter().map(|corner| corner.y * weight(corner) / total).sum())
    }
}

/// The way from one polygon into another.
#[derive(Clone, Copy)]
pub(super) struct Portal {
    pub from: u32,
    pub to: u32,
    /// The ends of a shared edge, in the order of `from`'s corners. For a link: its start and its end.
    pub ends: [Vec3; 2],
    /// Anything but walking makes it a link.
    pub gait: Gait,
}

/// A point on the mesh.
#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    pub polygon: u32,
    pub point: Vec3,
}

pub(super) struct Mesh {
    pub polygons: Vec<Polygon>,
    /// In the order of the polygons that they leave.
    pub portals: Vec<Portal>,
    pub has_low_polygons: bool,
    first_portals: Vec<u32>,
    bins: Bins,
    /// For each region: the regions that its links lead to, and all that can be reached from it.
    regions: Vec<(Vec<u32>, OnceLock<Vec<u32>>)>,
}

impl Mesh {
    fn new(polygons: Vec<Polygon>, portals: Vec<Portal>) -> Self {
        let (bins, has_low_polygons) = (Bins::new(&polygons), polygons.iter().any(|polygon| polygon.is_low));
        let mut mesh = Self {
            polygons,
            has_low_polygons,
            portals: Vec::new(),
            first_portals: Vec::new(),
            bins,
            regions: Vec::new(),
        };
        mesh.add_portals(portals);
        for first in 0..mesh.polygons.len() {
            if mesh.polygons[first].region == u32::MAX {
                mesh.add_region(first as u32);
            }
        }
        mesh
    }

    fn add_portals(&mut self, portals: Vec<Portal>) {
        for link in portals.iter().filter(|portal| portal.gait != Gait::Walk) {
            let [from, to] = [link.from, link.to].map(|polygon| self.polygons[polygon as usize].region);
            self.regions[from as usize].0.push(to);
        }
        self.portals.extend(portals);
        self.portals.sort_by_key(|portal| portal.from);
        let first = |polygon| self.portals.partition_point(|portal| portal.from < polygon) as u32;
        self.first_portals = (0..=self.polygons.len() as u32).map(first).collect();
    }

    fn add_region(&mut self, first: u32) {
        let (region, mut waiting) = (self.regions.len() as u32, vec![first]);
        self.regions.push(Default::default());
        while let Some(polygon) = waiting.pop() {
            if std::mem::replace(&mut self.polygons[polygon as usize].region, region) != region {
                waiting.extend(self.portals_of(polygon).map(|(_, portal)| portal.to));
            }
        }
    }

    /// With their numbers.
    fn portals_of(&self, polygon: u32) -> impl Iterator<Item = (u32, &Portal)> {
        let numbers = self.first_portals[polygon as usize]..self.first_portals[polygon as usize + 1];
        numbers.map(|number| (number, &self.portals[number as usize]))
    }

    pub(super) fn can_reach(&self, from: u32, to: u32) -> bool {
        let [from, to] = [from, to].map(|polygon| self.polygons[polygon as usize].region);
        let reachable = || {
            let (mut found, mut waiting) = (std::collections::BTreeSet::new(), vec![from]);
            while let Some(region) = waiting.pop() {
                waiting.extend(self.regions[region as usize].0.iter().filter(|&&next| found.insert(next)));
            }
            found.into_iter().collect()
        };
        from == to || self.regions[from as usize].1.get_or_init(reachable).binary_search(&to).is_ok()
    }

    /// The nearest point of each polygon that comes `within` that distance of a place, on every storey.
    pub(super) fn spots_near(&self, place: Vec2, within: f32) -> impl Iterator<Item = Spot> {
        let polygons = self.bins.within(place - within, place + within);
        let spots =
            polygons.map(move |polygon| Spot { polygon, point: self.polygons[polygon as usize].nearest(place) });
        spots.filter(move |spot| flat(spot.point).distance_squared(place) <= within * within)
    }

    /// Where on the mesh these feet stand.
    pub(super) fn locate(&self, feet: Vec3) -> Option<Spot> {
        let is_level = |spot: &Spot| (spot.point.y - feet.y).abs() < STOREY;
        let under = self.bins.within(flat(feet), flat(feet)).filter_map(|polygon| {
            let shape = &self.polygons[polygon as usize];
            shape.contains(flat(feet)).then(|| Spot { polygon, point: shape.nearest(flat(feet)) })
        });
        let distance = |spot: &Spot| spot.point.distance_squared(feet).to_bits();
        let beside = || self.spots_near(flat(feet), OFF_MESH).filter(is_level).min_by_key(distance);
        under.filter(is_level).min_by_key(distance).or_else(beside)
    }

    /// Where a straight walk from these feet ends, if it stays on polygons that cost no more than `dearest`.
    pub(super) fn walk(&self, feet: Vec3, to: Vec2, dearest: f32) -> Option<Spot> {
        let start = self.locate(feet)?;
        let (from, mut polygon, mut last) = (flat(start.point), start.polygon, u32::MAX);
        for _ in 0..MAX_CROSSED {
            let shape = Some(&self.polygons[polygon as usize]).filter(|shape| shape.cost <= dearest)?;
            let point = shape.nearest(to);
            if flat(point).distance_squared(to) < 1e-6 {
                return Some(Spot { polygon, point });
            }
            let side = |end: Vec3| (to - from).perp_dot(flat(end) - from);
            let is_ahead = |portal: &&Portal| side(portal.ends[0]) <= 1e-4 && side(portal.ends[1]) >= -1e-4;
            let portals = self.portals_of(polygon).map(|(_, portal)| portal);
            let next = portals.filter(|portal| portal.gait == Gait::Walk && portal.to != last).find(is_ahead)?;
            (last, polygon) = (polygon, next.to);
        }
        None
    }
}
