//! The components that Emission, IFF, Transmitter and Signal fill. In each table `entity` is a row of the entity table.

use super::cell::{Bool, Cell, Code, Flag, Key, Number, Text, rows};
use super::common::{Float3, finite, positive};
use crate::pdu;

rows! {
    EmitterRow { entity: u32, emitters: Emitter }
    EmitterTargetRow { entity: u32, targets: EmitterTarget }
    LockRow { entity: u32, target_entity_id: Key, beam: Emitter }
    JammingRow { entity: u32, victim: Key, beam: Emitter }
    /// When a beam, a lock or a jamming began or ended. A beam has no `target`, and the others no beam.
    EdgeRow { verb: i32, owner: Key, target: Key, emitter_id: u8, beam_id: u8, time_ns: i64 }
    IffRow { entity: u32, iff: Iff }
    SelectedRadioRow { entity: u32, radio: Tuning }
    RadioRow { entity: u32, radios: Radio }
    NetworkRow { entity: u32, networks: TdlNetwork }

    Emitter {
        emitter_id: u8,
        beam_id: u8,
        function: Code,
        frequency: f32,
        bandwidth: f32,
        effective_radiated_power: f32,
        pulse_repetition_frequency: f32,
        pulse_width: f32 = "us",
        azimuth_center: f32 = "rad",
        azimuth_sweep: f32 = "rad",
        elevation_center: f32 = "rad",
        elevation_sweep: f32 = "rad",
        active: Bool,
        position: Float3,
        high_density: Bool,
        dis_emitter_name: u16,
        dis_system_function: u8,
        dis_beam_function: u8,
        dis_parameter_index: u16,
        dis_jamming_technique: Number,
    }
    EmitterTarget {
        emitter_id: u8,
        beam_id: u8,
        target_entity_id: Key,
        target_emitter_id: Number,
        target_beam_id: Number,
    }
    Iff {
        system_mode: Code,
        mode_1_enabled: Flag,
        mode_1_code: Text<2>,
        mode_2_enabled: Flag,
        mode_2_code: Text<4>,
        mode_3a_enabled: Flag,
        mode_3a_code: Text<4>,
        mode_4_enabled: Flag,
        mode_c_enabled: Flag,
        mode_c_altitude: f32 = "hft",
        mode_s_enabled: Flag,
        system_on: Bool,
        interrogator: Bool,
        dis_system_type: u16,
        dis_system_name: u16,
        ident_active: Flag,
        damaged: Flag,
        malfunction: Flag,
    }
    /// What RadioComponent itself says of the selected radio.
    Tuning {
        radio_id: u16,
        frequency: f64,
        band: Code,
        secure: Bool,
        selected: Bool,
        powered: Bool,
        transmitting: Bool,
    }
    Radio {
        radio_id: u16,
        frequency: f64,
        band: Code,
        secure: Bool,
        powered: Bool,
        transmitting: Bool,
        bandwidth: f32,
        power: f32,
        frequency_hopping: Bool,
        dis_major_modulation: u16,
        dis_modulation_detail: u16,
        dis_radio_system: u16,
        dis_crypto_system: u16,
        dis_crypto_key_id: u16,
        dis_input_source: u8,
    }
    TdlNetwork {
        name: Text<7>,
        active: Bool,
        net_number: Number,
        participation_group: Number,
        message_type: Number,
        transmission_security_label: Number,
        message_security_label: Number,
        radio_id: u16,
        dis_tdl_type: u16,
    }
}

impl Emitter {
    pub fn new(system: &pdu::EmitterSystem, beam: &pdu::Beam) -> Self {
        let [azimuth_center, azimuth_sweep, elevation_center, elevation_sweep] = beam.scan_rad.map(finite);
        Self {
            emitter_id: system.number,
            beam_id: beam.number,
            function: if matches!(beam.function, 18 | 19) { Code::OTHER } else { Code::up_to(25, beam.function) },
            frequency: positive(beam.frequency_hz),
            bandwidth: finite(beam.frequency_range_hz),
            effective_radiated_power: finite(beam.power_dbm),
            pulse_repetition_frequency: finite(beam.prf_hz),
            pulse_width: finite(beam.pulse_width_us),
            azimuth_center,
            azimuth_sweep,
            elevation_center,
            elevation_sweep,
            active: true.into(),
            position: system.position_m.into(),
            high_density: beam.high_density.into(),
            dis_emitter_name: system.name,
            dis_system_function: system.function,
            dis_beam_function: beam.function,
            dis_parameter_index: beam.parameter_index,
            dis_jamming_technique: Number::unless_zero(beam.jamming_technique),
        }
    }
}

impl EmitterTarget {
    pub fn new(beam: &Emitter, listing: &pdu::Listing) -> Self {
        Self {
            emitter_id: beam.emitter_id,
            beam_id: beam.beam_id,
            target_entity_id: Key::reference(listing.target),
            target_emitter_id: Number::unless_zero(listing.emitter),
            target_beam_id: Number::unless_zero(listing.beam),
        }
    }
}

impl Iff {
    pub fn new(iff: &pdu::Iff) -> Self {
        const OFF: Code = Code(1);
        const NORMAL: Code = Code(3);
        const EMERGENCY: Code = Code(4);
        let modes = iff.modes();
        let [mode_1, mode_2, mode_3a, _, mode_c, _] = modes;
        let [mode_1_enabled, mode_2_enabled, mode_3a_enabled, mode_4_enabled, mode_c_enabled, mode_s_enabled] =
            modes.map(|mode| Flag::from(mode.map(|bits| bits >> 13 & 1 == 1)));
        let any_mode = |bit: u32| modes.iter().flatten().map(|bits| bits >> bit & 1 == 1).max().into();
        Self {
            // The schema's values are those of DIS. What the system does overrules a switch that stands at normal.
            system_mode: match (iff.system_mode, iff.is_on(), iff.is_in_emergency()) {
                (stated @ (1 | 2), ..) => Code(stated),
                (_, false, _) => OFF,
                (_, _, Some(true)) => EMERGENCY,
                (0, ..) => NORMAL,
                (stated, ..) => Code::up_to(5, stated),
            },
            mode_1_enabled,
            mode_1_code: octal_code(mode_1),
            mode_2_enabled,
            mode_2_code: octal_code(mode_2),
            mode_3a_enabled,
            mode_3a_code: octal_code(mode_3a),
            mode_4_enabled,
            mode_c_enabled,
            mode_c_altitude: mode_c.map_or(f32::NAN, hundreds_of_feet),
            mode_s_enabled,
            system_on: iff.is_on().into(),
            interrogator: iff.is_interrogator().into(),
            dis_system_type: iff.system_type,
            dis_system_name: iff.system_name,
            ident_active: iff.is_identing().into(),
            damaged: any_mode(14),
            malfunction: any_mode(15),
        }
    }
}

/// Three bits a digit, and the first digit lowest.
fn octal_code<const DIGITS: usize>(mode: Option<u16>) -> Text<DIGITS> {
    mode.map_or(Text::UNKNOWN, |bits| Text(std::array::from_fn(|digit| b'0' + (bits >> (3 * digit) & 7) as u8)))
}

fn hundreds_of_feet(mode_c: u16) -> f32 {
    const NO_ALTITUDE: u16 = 2047;
    match mode_c >> 1 & NO_ALTITUDE {
        NO_ALTITUDE => f32::NAN,
        size if mode_c & 1 == 1 => 0.0 - f32::from(size),
        size => f32::from(size),
    }
}

impl Radio {
    pub fn new(radio: &pdu::Transmitter) -> Self {
        /// Radio ends here. More than this is two 32-bit values packed together, in a way that only the sender knows.
        const HIGHEST_FREQUENCY_HZ: u64 = 3_000_000_000_000;
        /// Where each of the schema's bands after the first begins.
        const BAND_EDGES_HZ: [f64; 7] = [3e4, 3e5, 3e6, 3e7, 3e8, 3e9, 3e10];
        let frequency = (1..=HIGHEST_FREQUENCY_HZ).contains(&radio.frequency_hz).then_some(radio.frequency_hz as f64);
        let band = |frequency| Code(1 + BAND_EDGES_HZ.partition_point(|&edge| edge <= frequency) as u8);
        let [spread_spectrum, dis_major_modulation, dis_modulation_detail, dis_radio_system] = radio.modulation;
        Self {
            radio_id: radio.radio,
            frequency: frequency.unwrap_or(f64::NAN),
            band: frequency.map_or(Code::UNKNOWN, band),
            secure: (radio.crypto_system != 0).into(),
            powered: (radio.state != 0).into(),
            transmitting: radio.is_transmitting().into(),
            bandwidth: positive(radio.bandwidth_hz),
            power: finite(radio.power_dbm),
            frequency_hopping: (spread_spectrum & 1 == 1).into(),
            dis_major_modulation,
            dis_modulation_detail,
            dis_radio_system,
            dis_crypto_system: radio.crypto_system,
            dis_crypto_key_id: radio.crypto_key,
            dis_input_source: radio.input_source,
        }
    }

    /// DIS has no selector switch. Keying a radio is the one sign that it was chosen.
    pub fn tuning(&self) -> Tuning {
        let Self { radio_id, frequency, band, secure, powered, transmitting, .. } = *self;
        Tuning { radio_id, frequency, band, secure, selected: transmitting, powered, transmitting }
    }
}

impl TdlNetwork {
    pub fn new(name: &str, signal: &pdu::Signal) -> Self {
        let header = signal.link16;
        let label = |index: usize| header.map(|header| header.crypto_labels[index]).filter(|&label| label != u8::MAX);
        Self {
            name: Text::of(name),
            active: true.into(),
            net_number: header.map(|header| header.net).into(),
            participation_group: header.map(|header| header.participation_group).into(),
            message_type: header.map(|header| header.message_type).into(),
            transmission_security_label: label(0).into(),
            message_security_label: label(1).into(),
            radio_id: signal.radio,
            dis_tdl_type: signal.link_type,
        }
    }
}
