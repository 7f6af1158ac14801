//! The decoder against dis-rs, an independent implementation, on random PDUs of each type that we record.

use dis_rs::model::{EntityId, EventId, Location, Orientation, PduBody, VectorF32};
use heat_dis::pdu::{Body, Bundle, EntityType, Id, Parameter};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Random content under a good header. Bytes stay under 0x7f so that no float is NaN, and `counts` fixes the bytes
/// that say how much follows.
fn pdu(pdu_type: u8, length: u16, counts: &'static [(usize, u8)]) -> impl Strategy<Value = Vec<u8>> {
    (6..=7_u8, prop::collection::vec(0..0x7f_u8, usize::from(length))).prop_map(move |(version, mut bytes)| {
        bytes[..4].copy_from_slice(&[version, 1, pdu_type, 1]);
        bytes[8..10].copy_from_slice(&length.to_be_bytes());
        bytes[10..12].fill(0);
        counts.iter().for_each(|&(at, count)| bytes[at] = count);
        bytes
    })
}

fn ours(bytes: &[u8]) -> Body {
    Bundle::new(bytes).next().unwrap().unwrap().body().unwrap()
}

fn both(bytes: &[u8]) -> (Body, PduBody) {
    (ours(bytes), dis_rs::parse(bytes).unwrap().remove(0).body)
}

fn id(id: EntityId) -> Id {
    Id { site: id.simulation_address.site_id, application: id.simulation_address.application_id, number: id.entity_id }
}

fn event(event: EventId) -> Id {
    id(EntityId { simulation_address: event.simulation_address, entity_id: event.event_id })
}

fn vector(vector: VectorF32) -> [f32; 3] {
    [vector.first_vector_component, vector.second_vector_component, vector.third_vector_component]
}

fn position(location: Location) -> [f64; 3] {
    [location.x_coordinate, location.y_coordinate, location.z_coordinate]
}

fn angles(orientation: Orientation) -> [f32; 3] {
    [orientation.psi, orientation.theta, orientation.phi]
}

fn entity_type(theirs: dis_rs::model::EntityType) -> EntityType {
    let dis_rs::model::EntityType { kind, domain, country, category, subcategory, specific, extra } = theirs;
    let (kind, domain, country) = (kind.into(), domain.into(), country.into());
    EntityType { kind, domain, country, category, subcategory, specific, extra }
}

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1278), failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn entity_state(bytes in pdu(1, 144, &[(19, 0)])) {
        let (Body::EntityState(ours), PduBody::EntityState(theirs)) = both(&bytes) else { panic!() };
        assert_eq!((ours.id, ours.force), (id(theirs.entity_id), theirs.force_id.into()));
        assert_eq!(ours.entity_type, entity_type(theirs.entity_type));
        assert_eq!(ours.alternative_type, entity_type(theirs.alternative_entity_type));
        assert_eq!(ours.motion.velocity_mps, vector(theirs.entity_linear_velocity));
        assert_eq!(ours.motion.position_m, position(theirs.entity_location));
        assert_eq!(ours.motion.orientation_rad, angles(theirs.entity_orientation));
        let reckoning = theirs.dead_reckoning_parameters;
        assert_eq!(ours.algorithm, u8::from(reckoning.algorithm));
        assert_eq!(ours.acceleration_mps2, vector(reckoning.linear_acceleration));
        assert_eq!(ours.angular_velocity_radps, vector(reckoning.angular_velocity));
        assert_eq!(ours.character_set, u8::from(theirs.entity_marking.marking_character_set));
    }

    #[test]
    fn entity_state_update(bytes in pdu(67, 72, &[(19, 0)])) {
        let (Body::EntityStateUpdate(ours), PduBody::EntityStateUpdate(theirs)) = both(&bytes) else { panic!() };
        assert_eq!(ours.id, id(theirs.entity_id));
        assert_eq!(ours.motion.velocity_mps, vector(theirs.entity_linear_velocity));
        assert_eq!(ours.motion.position_m, position(theirs.entity_location));
        assert_eq!(ours.motion.orientation_rad, angles(theirs.entity_orientation));
        assert_eq!(ours.motion.appearance.0, u32::from(&theirs.entity_appearance));
    }

    #[test]
    fn fire(bytes in pdu(2, 96, &[])) {
        let (Body::Fire(ours), PduBody::Fire(theirs)) = both(&bytes) else { panic!() };
        let shot = ours.shot;
        assert_eq!([shot.shooter, shot.target], [theirs.firing_entity_id, theirs.target_entity_id].map(id));
        assert_eq!([shot.munition, shot.event], [id(theirs.entity_id), event(theirs.event_id)]);
        assert_eq!((shot.position_m, shot.velocity_mps), (position(theirs.location_in_world), vector(theirs.velocity)));
        assert_eq!((ours.mission_index, ours.range_m), (theirs.fire_mission_index, theirs.range));
    }

    #[test]
    fn detonation(bytes in pdu(3, 104, &[(101, 0)])) {
        let (Body::Detonation(ours), PduBody::Detonation(theirs)) = both(&bytes) else { panic!() };
        let shot = ours.shot;
        assert_eq!([shot.shooter, shot.target], [theirs.source_entity_id, theirs.target_entity_id].map(id));
        assert_eq!([shot.munition, shot.event], [id(theirs.exploding_entity_id), event(theirs.event_id)]);
        assert_eq!(shot.position_m, position(theirs.location_in_world_coordinates));
        assert_eq!(shot.velocity_mps, vector(theirs.velocity));
        assert_eq!(ours.position_on_target_m, vector(theirs.location_in_entity_coordinates));
        assert_eq!(ours.result, u8::from(theirs.detonation_result));
    }

    #[test]
    fn collision(bytes in pdu(4, 60, &[])) {
        let (Body::Collision(ours), PduBody::Collision(theirs)) = both(&bytes) else { panic!() };
        assert_eq!([ours.issuer, ours.other], [theirs.issuing_entity_id, theirs.colliding_entity_id].map(id));
        assert_eq!((ours.event, ours.kind), (event(theirs.event_id), theirs.collision_type.into()));
        assert_eq!([ours.velocity_mps, ours.position_on_entity_m], [theirs.velocity, theirs.location].map(vector));
        assert_eq!(ours.mass_kg, theirs.mass);
    }

    #[test]
    fn collision_elastic(bytes in pdu(66, 100, &[])) {
        let (Body::Collision(ours), PduBody::CollisionElastic(theirs)) = both(&bytes) else { panic!() };
        assert_eq!([ours.issuer, ours.other], [theirs.issuing_entity_id, theirs.colliding_entity_id].map(id));
        assert_eq!((ours.event, ours.kind, ours.mass_kg), (event(theirs.event_id), 1, theirs.mass));
        assert_eq!([ours.velocity_mps, ours.position_on_entity_m], [theirs.velocity, theirs.location].map(vector));
    }

    #[test]
    fn reliable_start_and_stop(start in pdu(53, 48, &[]), stop in pdu(54, 40, &[])) {
        let (Body::StartResume(ours), PduBody::StartResumeR(theirs)) = both(&start) else { panic!() };
        assert_eq!([ours.sender, ours.receiver], [theirs.originating_id, theirs.receiving_id].map(id));
        let (Body::StopFreeze(ours), PduBody::StopFreezeR(theirs)) = both(&stop) else { panic!() };
        assert_eq!((ours.receiver, ours.reason), (id(theirs.receiving_id), theirs.reason.into()));
    }

    #[test]
    fn comments(plain in pdu(22, 56, &[]), reliable in pdu(62, 56, &[])) {
        for mut bytes in [plain, reliable] {
            bytes[24..].copy_from_slice(b"\0\0\0\0\0\0\0\x01\0\0\0\x01\0\0\0\x50Weapons up\0\0\0\0\0\0");
            let (ours, sender, datums) = match both(&bytes) {
                (Body::Comment(ours), PduBody::Comment(it)) => (ours, it.originating_id, it.variable_datum_records),
                (Body::Comment(ours), PduBody::CommentR(it)) => (ours, it.originating_id, it.variable_datum_records),
                _ => panic!(),
            };
            assert_eq!((ours.sender, ours.text.as_bytes()), (id(sender), &datums[0].datum_value[..]));
        }
    }

    /// An articulated part's azimuth, an attached part and an association.
    #[test]
    fn variable_parameters(bytes in pdu(1, 192, &[(19, 3), (144, 0), (151, 11), (160, 1), (161, 1), (176, 4)])) {
        use dis_rs::model::VariableParameter::{Articulated, Attached, EntityAssociation};
        let ours: Vec<_> = Bundle::new(&bytes).next().unwrap().unwrap().parameters().collect();
        let [Parameter::Articulation(part), Parameter::Attachment(store), Parameter::Association(tie)] = ours[..] else { panic!() };
        let (_, PduBody::EntityState(theirs)) = both(&bytes) else { panic!() };
        let [Articulated(one), Attached(two), EntityAssociation(three)] = &theirs.variable_parameters[..] else { panic!() };
        assert_eq!((part.part, u32::from(part.metric)), (one.type_class.into(), one.type_metric.into()));
        assert_eq!((part.parent_record, part.value), (one.attachment_id, one.parameter_value));
        assert_eq!((store.station, store.store), (two.parameter_type.into(), entity_type(two.attached_part_type)));
        assert_eq!((tie.other, tie.status), (id(three.entity_id), three.association_status.into()));
        assert_eq!((tie.association_type, tie.station), (three.association_type.into(), three.own_station_location.into()));
        assert_eq!(tie.connection_type, u8::from(three.physical_connection_type));
        assert_eq!((tie.group_member_type, tie.group_number), (three.group_member_type.into(), three.group_number));
    }

    #[test]
    fn iff(bytes in pdu(28, 60, &[(46, 0)])) {
        let (Body::Iff(ours), PduBody::IFF(theirs)) = both(&bytes) else { panic!() };
        assert_eq!(ours.system_type, u16::from(theirs.system_id.system_type));
        assert_eq!(ours.system_mode, u8::from(theirs.system_id.system_mode));
    }

    #[test]
    fn start_and_stop(start in pdu(13, 44, &[]), stop in pdu(14, 40, &[])) {
        let (Body::StartResume(ours), PduBody::StartResume(theirs)) = both(&start) else { panic!() };
        assert_eq!([ours.sender, ours.receiver], [theirs.originating_id, theirs.receiving_id].map(id));
        let (Body::StopFreeze(ours), PduBody::StopFreeze(theirs)) = both(&stop) else { panic!() };
        assert_eq!([ours.sender, ours.receiver], [theirs.originating_id, theirs.receiving_id].map(id));
        assert_eq!(ours.reason, u8::from(theirs.reason));
    }

    #[test]
    fn designator(bytes in pdu(24, 88, &[])) {
        let (Body::Designator(ours), PduBody::Designator(theirs)) = both(&bytes) else { panic!() };
        assert_eq!([ours.designator, ours.target], [theirs.designating_entity_id, theirs.designated_entity_id].map(id));
        assert_eq!((ours.code_name, ours.code), (theirs.system_name.into(), theirs.code.into()));
        assert_eq!((ours.power_w, ours.wavelength_um), (theirs.power, theirs.wavelength));
        assert_eq!(ours.spot_on_target_m, vector(theirs.spot_wrt_designated_entity));
        assert_eq!(ours.spot_m, position(theirs.spot_location));
    }

    /// One system with two beams, of which the first lists two targets.
    #[test]
    fn emission(bytes in pdu(23, 168, &[(25, 1), (29, 2), (93, 2), (161, 0)])) {
        let (Body::Emission(ours), PduBody::ElectromagneticEmission(theirs)) = both(&bytes) else { panic!() };
        assert_eq!(ours.entity, id(theirs.emitting_entity_id));
        let ([ours], [theirs]) = (&ours.systems[..], &theirs.emitter_systems[..]) else { panic!() };
        assert_eq!((ours.name, ours.function), (theirs.name.into(), theirs.function.into()));
        assert_eq!(ours.number, theirs.number);
        assert_eq!((ours.position_m, ours.beams.len()), (vector(theirs.location), 2));
        for (ours, theirs) in ours.beams.iter().zip(&theirs.beams) {
            assert_eq!((ours.number, ours.parameter_index), (theirs.number, theirs.parameter_index));
            let (signal, scan) = (&theirs.parameter_data, &theirs.beam_data);
            assert_eq!([ours.frequency_hz, ours.frequency_range_hz], [signal.frequency, signal.frequency_range]);
            assert_eq!([ours.power_dbm, ours.pulse_width_us], [signal.effective_power, signal.pulse_width]);
            assert_eq!((ours.prf_hz, ours.function), (signal.pulse_repetition_frequency, theirs.beam_function.into()));
            assert_eq!(ours.scan_rad[..2], [scan.azimuth_center, scan.azimuth_sweep]);
            assert_eq!(ours.scan_rad[2..], [scan.elevation_center, scan.elevation_sweep]);
            let how = &theirs.jamming_technique;
            assert_eq!(ours.jamming_technique.to_be_bytes(), [how.kind, how.category, how.subcategory, how.specific]);
            let listed = theirs.track_jam_data.iter().map(|it| (id(it.entity_id), it.emitter, it.beam));
            assert!(ours.listings.iter().map(|it| (it.target, it.emitter, it.beam)).eq(listed));
        }
    }

    #[test]
    fn transmitter(bytes in pdu(25, 104, &[(30, 0), (31, 0), (70, 0), (71, 0), (100, 0)])) {
        let (Body::Transmitter(ours), PduBody::Transmitter(theirs)) = both(&bytes) else { panic!() };
        assert_eq!((ours.entity, ours.radio), (id(theirs.radio_reference_id), theirs.radio_number));
        assert_eq!((ours.state, ours.input_source), (theirs.transmit_state.into(), theirs.input_source.into()));
        assert_eq!((ours.frequency_hz, ours.power_dbm), (theirs.frequency, theirs.power));
        assert_eq!(ours.bandwidth_hz, theirs.transmit_frequency_bandwidth);
        assert_eq!(ours.modulation[3], u16::from(theirs.modulation_type.radio_system));
        assert_eq!(ours.crypto_system, u16::from(theirs.crypto_system));
    }

    // The rest is why dis-rs is the oracle and not the decoder. When one of these fails, think again.

    #[test]
    fn dis_rs_refuses_a_spherical_antenna_pattern(
        bytes in pdu(25, 128, &[(30, 0), (31, 0), (68, 0), (69, 2), (70, 0), (71, 24), (100, 0)]),
    ) {
        assert!(dis_rs::parse(&bytes).is_err());
        assert!(matches!(ours(&bytes), Body::Transmitter(_)));
    }

    #[test]
    fn dis_rs_alters_markings(mut bytes in pdu(1, 144, &[(19, 0), (128, 1)])) {
        bytes[129..140].copy_from_slice(b"Viper (2)  ");
        let (Body::EntityState(ours), PduBody::EntityState(theirs)) = both(&bytes) else { panic!() };
        assert_eq!((ours.name(), &*theirs.entity_marking.marking_string), (&b"Viper (2)"[..], "Viper (2"));
    }
}
