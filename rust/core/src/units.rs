//! The units that fields have and that columns may arrive in. The Python core holds the same table.

const FOOT: f64 = 0.3048;
const POUND: f64 = 0.453_592_37;
const POUND_FORCE: f64 = 4.448_221_615_260_5;
const GALLON: f64 = 0.003_785_411_784;
const RADIAN: f64 = 180.0 / std::f64::consts::PI;

/// For each dimension, what one of each unit is in the first.
#[rustfmt::skip]
const SCALES: &[(&str, &[(&str, f64)])] = &[
    ("length", &[("m", 1.0), ("um", 1e-6), ("mm", 1e-3), ("km", 1e3), ("ft", FOOT), ("hft", 30.48), ("nmi", 1852.0),
        ("mi", 1609.344)]),
    ("area", &[("m^2", 1.0), ("ft^2", FOOT * FOOT)]),
    ("volume", &[("m^3", 1.0), ("L", 1e-3), ("gal", GALLON)]),
    ("speed", &[("m/s", 1.0), ("km/h", 1.0 / 3.6), ("kn", 1852.0 / 3600.0), ("mph", 0.44704), ("ft/s", FOOT),
        ("ft/min", FOOT / 60.0)]),
    ("acceleration", &[("m/s^2", 1.0), ("ft/s^2", FOOT), ("g0", 9.80665)]),
    ("volume flow", &[("m^3/s", 1.0), ("L/min", 1e-3 / 60.0), ("gal/h", GALLON / 3600.0)]),
    ("angle", &[("deg", 1.0), ("rad", RADIAN)]),
    ("angular speed", &[("deg/s", 1.0), ("rad/s", RADIAN)]),
    ("angular acceleration", &[("deg/s^2", 1.0), ("rad/s^2", RADIAN)]),
    ("time", &[("s", 1.0), ("ns", 1e-9), ("us", 1e-6), ("ms", 1e-3), ("min", 60.0), ("h", 3600.0)]),
    ("frequency", &[("Hz", 1.0), ("kHz", 1e3), ("MHz", 1e6), ("GHz", 1e9), ("rpm", 1.0 / 60.0), ("1/min", 1.0 / 60.0)]),
    ("mass", &[("kg", 1.0), ("lb", POUND)]),
    ("mass flow", &[("kg/s", 1.0), ("kg/h", 1.0 / 3600.0), ("lb/h", POUND / 3600.0)]),
    ("density", &[("kg/m^3", 1.0), ("lb/gal", POUND / GALLON)]),
    ("force", &[("N", 1.0), ("kN", 1e3), ("lbf", POUND_FORCE)]),
    ("torque", &[("N*m", 1.0), ("ft*lbf", FOOT * POUND_FORCE)]),
    ("impulse", &[("N*s", 1.0)]),
    ("pressure", &[("Pa", 1.0), ("hPa", 100.0), ("kPa", 1e3), ("inHg", 3386.389), ("psi", 6_894.757_293_168_361)]),
    ("power", &[("W", 1.0), ("kW", 1e3)]),
    ("radiant intensity", &[("W/sr", 1.0)]),
    ("energy", &[("J", 1.0), ("Wh", 3600.0)]),
    ("voltage", &[("V", 1.0)]),
    ("current", &[("A", 1.0)]),
    ("conductance", &[("S", 1.0), ("uS", 1e-6)]),
    ("illuminance", &[("lx", 1.0)]),
    ("data rate", &[("bit/s", 1.0)]),
    ("level", &[("dB", 1.0)]),
    ("power level", &[("dBm", 1.0), ("dBW", 1.0)]),
    ("antenna gain", &[("dBi", 1.0)]),
    ("cross-section level", &[("dBsm", 1.0)]),
    ("sound level", &[("dBuPa", 1.0)]),
    ("temperature", &[("degC", 1.0), ("K", 1.0), ("degF", 5.0 / 9.0)]),
    ("ratio", &[("1", 1.0), ("%", 0.01)]),
];

/// Where the zero of a unit lies in the first unit of its dimension, if not at zero.
const OFFSETS: &[(&str, f64)] = &[("K", -273.15), ("degF", -160.0 / 9.0), ("dBW", 30.0)];

struct Unit {
    dimension: &'static str,
    scale: f64,
    offset: f64,
}

fn unit(symbol: &str) -> Result<Unit, String> {
    let find = |table: &[(&str, f64)]| table.iter().find(|entry| entry.0 == symbol).map(|entry| entry.1);
    SCALES
        .iter()
        .find_map(|&(dimension, scales)| {
            Some(Unit { dimension, scale: find(scales)?, offset: find(OFFSETS).unwrap_or_default() })
        })
        .ok_or_else(|| format!("'{symbol}' is not a known unit"))
}

/// From a column's unit to its field's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Conversion {
    scale: f64,
    /// No offset is held as -0.0, the one addend that changes nothing: 0.0 would turn -0.0 into 0.0.
    offset: f64,
}

impl Conversion {
    pub const NONE: Self = Self { scale: 1.0, offset: -0.0 };

    /// How to get from `source` to `target`, or why there is no way.
    pub fn between(source: Option<&str>, target: Option<&str>) -> Result<Self, String> {
        let Some(source) = source.filter(|&source| Some(source) != target) else { return Ok(Self::NONE) };
        let have = unit(source)?;
        let target = target.ok_or_else(|| format!("it arrives in {source}, but its field has no unit"))?;
        let want = unit(target)?;
        if have.dimension != want.dimension {
            let (measured, held) = (have.dimension, want.dimension);
            return Err(format!("{source} measures {measured}, but its field holds {held} in {target}"));
        }
        let offset = (have.offset - want.offset) / want.scale;
        Ok(Self { scale: have.scale / want.scale, offset: if offset == 0.0 { -0.0 } else { offset } })
    }

    pub fn scale(self) -> f64 {
        self.scale
    }

    pub fn has_offset(self) -> bool {
        self.offset != 0.0
    }

    pub fn negated(self) -> Self {
        Self { scale: -self.scale, ..self }
    }

    #[inline]
    pub fn apply(self, value: f64) -> f64 {
        value * self.scale + self.offset
    }
}
