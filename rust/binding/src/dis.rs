//! DIS traffic, and the capture or socket that it comes from.

use std::collections::BTreeMap;
use std::fs::File;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use heat_dis::capture::{CaptureError, Replay, Survey, Surveyor};
use heat_dis::exercise::{EquipmentTimeouts, PublishIntervals, Rules, RunState, Timeouts, Unclaimed};
use heat_dis::live::{ListenError, Listener};
use heat_dis::rows::{self, Column, Table};
use numpy::ndarray::ArrayView1;
use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(dis_formats, module)?)?;
    module.add_class::<DisCapture>()?;
    module.add_class::<DisListener>()?;
    module.add_class::<DisTraffic>()
}

/// Name, format, offset, unit, the value for unknown, and whether it holds a key.
type PyColumn = (String, String, usize, Option<&'static str>, Option<i64>, bool);
type PyTables<'py> = Vec<(&'static str, Bound<'py, PyArray1<u8>>)>;

/// Each table's name, row size and columns.
#[pyfunction]
pub fn dis_formats() -> Vec<(&'static str, usize, Vec<PyColumn>)> {
    let column =
        |Column { name, format, offset, unit, unknown, holds_key }| (name, format, offset, unit, unknown, holds_key);
    let format = |it: rows::Format| (it.table, it.row_bytes, it.columns.into_iter().map(column).collect());
    rows::formats().into_iter().map(format).collect()
}

/// Keeps a table's rows alive for the array that shows them.
#[pyclass(frozen, module = "heat_engine._native")]
struct RowOwner(Table);

#[expect(unsafe_code, reason = "copying the entity table would cost more than the rest of a quiet tick")]
fn lend(py: Python<'_>, tables: Vec<Table>) -> PyResult<PyTables<'_>> {
    let array = |table: Table| {
        let owner = Bound::new(py, RowOwner(table))?;
        let table = &owner.get().0;
        // SAFETY: the array holds `owner`, and rows neither move nor change while a `Table` holds them.
        let array = unsafe { PyArray1::borrow_from_array(&ArrayView1::from(table.bytes()), owner.clone().into_any()) };
        array.readwrite().make_nonwriteable();
        Ok((table.name, array))
    };
    tables.into_iter().map(array).collect()
}

#[pyclass(module = "heat_engine._native")]
pub struct DisTraffic(heat_dis::Traffic);

#[pymethods]
impl DisTraffic {
    /// `timeouts_ns` are those of entities, stationary entities, designators, radios, beams and IFF.
    #[new]
    fn new(exercise: Option<u8>, timeouts_ns: [i64; 6], intervals_ns: (i64, [i64; 6]), follows_orders: bool) -> Self {
        let [entity_ns, stationary_entity_ns, designator_ns, radio_ns, beam_ns, iff_ns] = timeouts_ns;
        let equipment = EquipmentTimeouts { radio_ns, beam_ns, iff_ns };
        let timeouts = Timeouts { entity_ns, stationary_entity_ns, designator_ns, equipment };
        let publish_intervals = PublishIntervals { munition_ns: intervals_ns.0, by_domain_ns: intervals_ns.1 };
        Self(heat_dis::Traffic::new(Rules { timeouts, publish_intervals, follows_orders }, exercise))
    }

    fn close_tick<'py>(&mut self, py: Python<'py>, time_ns: i64) -> PyResult<(PyTables<'py>, PyTables<'py>)> {
        let tick = self.0.close_tick(time_ns);
        Ok((lend(py, tick.tables)?, lend(py, tick.events)?))
    }

    fn settle_choice(&mut self) {
        self.0.settle_choice();
    }

    fn take_orders(&mut self) -> Vec<(i64, String, String, Option<u8>)> {
        let orders = self.0.take_orders().into_iter();
        orders.map(|it| (it.time_ns, it.sender.to_string(), it.receiver.to_string(), it.stop_reason)).collect()
    }

    #[getter]
    fn state(&self) -> &'static str {
        match self.0.exercise().state() {
            RunState::Waiting => "waiting",
            RunState::Running => "running",
            RunState::Paused => "paused",
            RunState::Stopped => "stopped",
        }
    }

    #[getter]
    fn needs_another_tick(&self) -> bool {
        self.0.exercise().needs_another_tick()
    }

    #[getter]
    fn next_timeout_ns(&self) -> Option<i64> {
        self.0.exercise().next_timeout_ns()
    }

    #[getter]
    fn exercise(&self) -> Option<u8> {
        self.0.exercise_id()
    }

    #[getter]
    fn pdus_by_exercise(&self) -> &BTreeMap<u8, u64> {
        self.0.pdus_by_exercise()
    }

    #[getter]
    fn skipped_by_type(&self) -> &BTreeMap<u8, u64> {
        &self.0.exercise().counts().skipped
    }

    #[getter]
    fn counts(&self) -> BTreeMap<&'static str, u64> {
        let counts = self.0.exercise().counts();
        BTreeMap::from([
            ("pdus", counts.pdus),
            ("arrivals", counts.arrivals),
            ("refused", self.0.exercise().refused()),
            ("malformed", self.0.malformed()),
            ("deactivated_unknown", counts.deactivated_unknown),
            ("updates_unknown", counts.updates_unknown),
            ("events_outside_run", counts.events_outside_run),
        ])
    }

    #[getter]
    fn unclaimed(&self) -> BTreeMap<&'static str, u64> {
        let Unclaimed { radios, links, beams, iff } = self.0.exercise().unclaimed();
        BTreeMap::from([("radios", radios), ("links", links), ("beams", beams), ("iff", iff)])
    }
}

fn capture_error(error: CaptureError) -> PyErr {
    match error {
        CaptureError::Io(error) => error.into(),
        content => PyValueError::new_err(content.to_string()),
    }
}

#[pyclass(module = "heat_engine._native")]
pub struct DisCapture {
    survey: Survey,
    replay: Replay<File>,
}

#[pymethods]
impl DisCapture {
    #[new]
    fn new(py: Python, path: PathBuf) -> PyResult<Self> {
        let mut surveyor = Surveyor::new(File::open(&path)?).map_err(capture_error)?;
        while py.detach(|| surveyor.step())?.is_some() {
            py.check_signals()?;
        }
        let survey = surveyor.finish().map_err(capture_error)?;
        Ok(Self { replay: Replay::new(File::open(&path)?, &survey).map_err(capture_error)?, survey })
    }

    fn play(&mut self, traffic: &mut DisTraffic, until_ns: i64) -> PyResult<bool> {
        Ok(self.replay.play(until_ns, |datagram, time_ns| traffic.0.receive(datagram, time_ns))?)
    }

    #[getter]
    fn next_time_ns(&self) -> Option<i64> {
        self.replay.next_time_ns()
    }

    #[getter]
    fn position(&self) -> u64 {
        self.replay.position()
    }

    #[getter]
    fn ports(&self) -> Vec<u16> {
        self.survey.ports.iter().copied().collect()
    }

    #[getter]
    fn entities_by_exercise(&self) -> BTreeMap<u8, usize> {
        self.survey.exercises.iter().map(|(&id, size)| (id, size.entities)).collect()
    }

    #[getter]
    fn largest_exercise(&self) -> Option<u8> {
        self.survey.largest_exercise()
    }

    #[getter]
    fn readable_bytes(&self) -> u64 {
        self.survey.readable_bytes
    }

    #[getter]
    fn unreadable_packets(&self) -> u64 {
        self.survey.unreadable_packets
    }

    #[getter]
    fn incomplete_datagrams(&self) -> u64 {
        self.survey.incomplete_datagrams
    }

    #[getter]
    fn late_pdus(&self) -> u64 {
        self.survey.late_pdus
    }

    #[getter]
    fn late_states(&self) -> u64 {
        self.survey.late_states
    }
}

#[pyclass(module = "heat_engine._native")]
pub struct DisListener(Listener);

#[pymethods]
impl DisListener {
    #[new]
    fn new(address: IpAddr, port: u16, interface: Option<&str>) -> PyResult<Self> {
        Listener::open(SocketAddr::new(address, port), interface).map(Self).map_err(|error| match error {
            ListenError::Io(error) => error.into(),
            cause => PyValueError::new_err(cause.to_string()),
        })
    }

    fn play(&mut self, traffic: &mut DisTraffic, now_ns: i64) -> PyResult<()> {
        Ok(self.0.play(now_ns, |datagram, time_ns| traffic.0.receive(datagram, time_ns))?)
    }

    #[getter]
    fn port(&self) -> PyResult<u16> {
        Ok(self.0.port()?)
    }

    #[getter]
    fn competes_for_unicast(&self) -> bool {
        self.0.competes_for_unicast()
    }

    #[getter]
    fn receive_buffer_bytes(&self) -> PyResult<usize> {
        Ok(self.0.receive_buffer_bytes()?)
    }

    #[getter]
    fn kernel_drops(&self) -> Option<u64> {
        self.0.kernel_drops()
    }

    #[getter]
    fn queue_drops(&self) -> u64 {
        self.0.queue_drops()
    }
}
