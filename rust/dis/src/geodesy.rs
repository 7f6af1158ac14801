//! From the Earth-centred axes of DIS to latitude, longitude and north-east-down, on WGS 84.

use std::array;

// Unlike the system's own, these give the same bits on every system.
use libm::{atan2, sincos};

const EQUATORIAL_RADIUS_M: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
const POLAR_RADIUS_M: f64 = EQUATORIAL_RADIUS_M * (1.0 - FLATTENING);
const ECCENTRICITY_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);
const SECOND_ECCENTRICITY_SQUARED: f64 = ECCENTRICITY_SQUARED / (1.0 - ECCENTRICITY_SQUARED);

/// Anything deeper is a placeholder, such as the centre of the Earth.
const LOWEST_HEIGHT_M: f64 = -100_000.0;

/// Three components along some axes.
pub type Vector = [f64; 3];

/// Three perpendicular unit vectors.
#[derive(Clone, Copy, Debug)]
pub struct Axes([Vector; 3]);

impl Axes {
    /// A body's forward, right and down axes in ECEF, from the psi, theta and phi of DIS.
    pub fn of_body(orientation_rad: [f32; 3]) -> Self {
        let [(sin_psi, cos_psi), (sin_theta, cos_theta), (sin_phi, cos_phi)] =
            orientation_rad.map(|angle| sincos(angle.into()));
        let forward = [cos_psi * cos_theta, sin_psi * cos_theta, -sin_theta];
        let unrolled = Self([forward, [-sin_psi, cos_psi, 0.0], [cos_psi * sin_theta, sin_psi * sin_theta, cos_theta]]);
        Self([forward, unrolled.compose([0.0, cos_phi, sin_phi]), unrolled.compose([0.0, -sin_phi, cos_phi])])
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
pub struct Place {
    /// Geodetic latitude.
    pub latitude_deg: f64,
    /// From -180 to 180, and 0 at the poles.
    pub longitude_deg: f64,
    /// Above the ellipsoid, not above sea level.
    pub height_m: f64,
    /// North, east and down.
    pub local: Axes,
}

impl Place {
    /// Nowhere: NaN, as is everything worked out from it.
    pub const UNKNOWN: Self =
        Self { latitude_deg: f64::NAN, longitude_deg: f64::NAN, height_m: f64::NAN, local: Axes([[f64::NAN; 3]; 3]) };

    /// The place at an ECEF position, unknown if that is not finite or is over 100 km underground.
    pub fn at([x, y, z]: Vector) -> Self {
        let from_axis_m = (x * x + y * y).sqrt();
        let (sin_lon, cos_lon) = if from_axis_m > 0.0 { (y / from_axis_m, x / from_axis_m) } else { (0.0, 1.0) };

        // Bowring's iteration, on sines and cosines. The second round is exact to rounding at any height.
        let improve = |rise: f64, run: f64| {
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
    }

    /// Whether this is a real place.
    pub fn is_known(&self) -> bool {
        !self.height_m.is_nan()
    }

    /// The heading (0 to under 360), pitch and roll of a body here, in degrees.
    pub fn attitude_deg(&self, body: &Axes) -> [f32; 3] {
        let [forward, right, down] = body.0.map(|axis| self.local.resolve(axis));
        let level = (forward[0] * forward[0] + forward[1] * forward[1]).sqrt();
        // Pointing straight up or down, heading and roll turn about the same axis. Call all of it heading.
        let (heading, roll) = if level < 1e-9 {
            ([-right[0], right[1]], [0.0, 1.0])
        } else {
            ([forward[1], forward[0]], [right[2], down[2]])
        };
        let [heading, pitch, roll] =
            [heading, [-forward[2], level], roll].map(|[sin, cos]| atan2(sin, cos).to_degrees() as f32);
        let heading = if heading < 0.0 { heading + 360.0 } else { heading };
        [if heading == 360.0 { 0.0 } else { heading }, pitch, roll]
    }
}

/// The length of a vector.
pub fn length(vector: Vector) -> f64 {
    dot(vector, vector).sqrt()
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The sine and cosine of a slope.
fn unit(rise: f64, run: f64) -> (f64, f64) {
    let scale = (rise * rise + run * run).sqrt().recip();
    (rise * scale, run * scale)
}
