//! From the Earth-centred axes of DIS to latitude, longitude and north-east-down, on WGS 84.
//!
//! It works on several reports at once. Each step for one report waits on the step before, and its angles are as good
//! as random, which defeats the processor's guesses at branches. Lanes of numbers side by side cure both.

use std::array;

// Unlike the system's own functions, these give the same bits on Linux and Windows.
use libm::atan2;
use wide::f64x8 as Lanes;

const EQUATORIAL_RADIUS_M: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
const POLAR_RADIUS_M: f64 = EQUATORIAL_RADIUS_M * (1.0 - FLATTENING);
const ECCENTRICITY_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);
const SECOND_ECCENTRICITY_SQUARED: f64 = ECCENTRICITY_SQUARED / (1.0 - ECCENTRICITY_SQUARED);

/// Anything deeper is a placeholder, such as the centre of the Earth.
const LOWEST_HEIGHT_M: f64 = -100_000.0;

/// How many reports are worked on at once.
pub const LANE_COUNT: usize = 8;

/// Three components along some axes.
pub type Vector = [f64; 3];

/// Three perpendicular unit vectors.
#[derive(Clone, Copy, Debug)]
pub struct Axes([Vector; 3]);

impl Axes {
    /// Each body's forward, right and down axes in ECEF, from the psi, theta and phi of DIS.
    pub fn of_bodies(orientations_rad: [[f32; 3]; LANE_COUNT]) -> [Self; LANE_COUNT] {
        let sin_cos = |angle: usize| lanes(|lane| orientations_rad[lane][angle].into()).sin_cos();
        let [(sin_psi, cos_psi), (sin_theta, cos_theta), (sin_phi, cos_phi)] = [sin_cos(0), sin_cos(1), sin_cos(2)];
        let forward = [cos_psi * cos_theta, sin_psi * cos_theta, -sin_theta];
        let (level_right, level_down) =
            ([-sin_psi, cos_psi, Lanes::ZERO], [cos_psi * sin_theta, sin_psi * sin_theta, cos_theta]);
        let right = [0, 1, 2].map(|axis| level_right[axis] * cos_phi + level_down[axis] * sin_phi);
        let down = [0, 1, 2].map(|axis| level_down[axis] * cos_phi - level_right[axis] * sin_phi);
        let axes = [forward, right, down].map(|axis| axis.map(Lanes::to_array));
        array::from_fn(|lane| Self(array::from_fn(|row| array::from_fn(|column| axes[row][column][lane]))))
    }

    /// The components of an ECEF vector along these axes.
    pub fn resolve(&self, vector: Vector) -> Vector {
        self.0.map(|axis| dot(axis, vector))
    }

    /// The ECEF vector that has these components.
    pub fn compose(&self, components: Vector) -> Vector {
        array::from_fn(|index| dot(self.0.map(|axis| axis[index]), components))
    }
}

/// A point on or near the Earth.
#[derive(Clone, Copy, Debug)]
pub struct GeodeticPoint {
    /// Geodetic latitude.
    pub latitude_deg: f64,
    /// From -180 to 180, and 0 at the poles.
    pub longitude_deg: f64,
    /// Above the ellipsoid, not above sea level.
    pub height_m: f64,
    /// North, east and down.
    pub local: Axes,
}

impl GeodeticPoint {
    /// Nowhere: NaN, as is everything worked out from it.
    pub const UNKNOWN: Self =
        Self { latitude_deg: f64::NAN, longitude_deg: f64::NAN, height_m: f64::NAN, local: Axes([[f64::NAN; 3]; 3]) };

    /// The place at an ECEF position, unknown if that is not finite or is over 100 km underground.
    pub fn at(position_m: Vector) -> Self {
        // The other lanes are unknown, which costs least.
        Self::at_each(array::from_fn(|lane| if lane == 0 { position_m } else { [f64::NAN; 3] }))[0]
    }

    /// The same for several positions.
    pub fn at_each(positions_m: [Vector; LANE_COUNT]) -> [Self; LANE_COUNT] {
        let [x, y, z] = [0, 1, 2].map(|axis| lanes(|lane| positions_m[lane][axis]));
        let from_axis_m = (x * x + y * y).sqrt();
        let is_off_axis = from_axis_m.simd_gt(Lanes::ZERO);
        let (sin_lon, cos_lon) =
            (is_off_axis.select(y / from_axis_m, Lanes::ZERO), is_off_axis.select(x / from_axis_m, Lanes::ONE));

        // Bowring's iteration, on sines and cosines. The second round is exact to rounding at any height.
        let improve = |rise: Lanes, run: Lanes| {
            let (sin, cos) = unit(rise, run);
            (
                z + SECOND_ECCENTRICITY_SQUARED * POLAR_RADIUS_M * sin * sin * sin,
                from_axis_m - ECCENTRICITY_SQUARED * EQUATORIAL_RADIUS_M * cos * cos * cos,
            )
        };
        let (rise, run) = improve(z, (1.0 - FLATTENING) * from_axis_m);
        let (rise, run) = improve((1.0 - FLATTENING) * rise, run);
        let (sin_lat, cos_lat) = unit(rise, run);

        let surface_m = EQUATORIAL_RADIUS_M * (1.0 - ECCENTRICITY_SQUARED * sin_lat * sin_lat).sqrt();
        let height_m = from_axis_m * cos_lat + z * sin_lat - surface_m;
        let results = [height_m, rise, run, sin_lat, cos_lat, sin_lon, cos_lon].map(Lanes::to_array);
        array::from_fn(|lane| {
            let [height_m, rise, run, sin_lat, cos_lat, sin_lon, cos_lon] =
                array::from_fn(|index| results[index][lane]);
            if !(LOWEST_HEIGHT_M..f64::INFINITY).contains(&height_m) {
                return Self::UNKNOWN;
            }
            Self {
                latitude_deg: atan2(rise, run).to_degrees(),
                longitude_deg: atan2(sin_lon, cos_lon).to_degrees(),
                height_m,
                local: Axes([
                    [-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat],
                    [-sin_lon, cos_lon, 0.0],
                    [-cos_lat * cos_lon, -cos_lat * sin_lon, -sin_lat],
                ]),
            }
        })
    }

    /// Whether this is a real place.
    pub fn is_known(&self) -> bool {
        !self.height_m.is_nan()
    }
}

/// The heading (0 to under 360), pitch and roll of each body at its place, in degrees.
pub fn attitudes_deg(places: &[GeodeticPoint; LANE_COUNT], bodies: &[Axes; LANE_COUNT]) -> [[f32; 3]; LANE_COUNT] {
    // One axis of the body along one of north, east and down.
    let part = |body_axis: usize, local_axis: usize| {
        lanes(|lane| dot(places[lane].local.0[local_axis], bodies[lane].0[body_axis]))
    };
    let (forward, right, down_2) =
        ([0, 1, 2].map(|axis| part(0, axis)), [0, 1, 2].map(|axis| part(1, axis)), part(2, 2));
    let level = (forward[0] * forward[0] + forward[1] * forward[1]).sqrt();
    // Pointing straight up or down, heading and roll turn about the same axis. Call all of it heading.
    let is_upright = level.simd_lt(Lanes::splat(1e-9));
    let heading = is_upright.select(-right[0], forward[1]).atan2(is_upright.select(right[1], forward[0]));
    let roll = is_upright.select(Lanes::ZERO, right[2].atan2(down_2));
    let angles = [heading, (-forward[2]).atan2(level), roll].map(Lanes::to_array);
    array::from_fn(|lane| {
        let [heading, pitch, roll] = array::from_fn(|angle| angles[angle][lane].to_degrees() as f32);
        let heading = if heading < 0.0 { heading + 360.0 } else { heading };
        [if heading == 360.0 { 0.0 } else { heading }, pitch, roll]
    })
}

/// The length of a vector.
pub fn length(vector: Vector) -> f64 {
    dot(vector, vector).sqrt()
}

/// The distance between two points.
pub fn distance(from: Vector, to: Vector) -> f64 {
    length(array::from_fn(|axis| to[axis] - from[axis]))
}

#[inline]
fn lanes(value_of: impl FnMut(usize) -> f64) -> Lanes {
    Lanes::from_array(array::from_fn(value_of))
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The sine and cosine of a slope.
#[inline]
fn unit(rise: Lanes, run: Lanes) -> (Lanes, Lanes) {
    let scale = 1.0 / (rise * rise + run * run).sqrt();
    (rise * scale, run * scale)
}
