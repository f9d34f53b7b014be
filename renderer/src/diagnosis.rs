//! What `muss doctor` asks about this machine.

use crate::{Error, gpu::Gpu};

/// The adapter that the viewer would draw with.
#[derive(Debug)]
pub struct Adapter {
    pub name: String,
    pub is_software: bool,
}

pub fn adapter() -> Result<Adapter, Error> {
    let gpu = Gpu::new(&Gpu::instance(), None)?;
    let about = gpu.adapter.get_info();
    Ok(Adapter { name: format!("{} on {}", about.name, about.backend), is_software: gpu.is_software() })
}

/// The names of the gamepads that are plugged in, or why there can be none.
pub fn gamepads() -> Result<Vec<String>, String> {
    let service = gilrs::Gilrs::new().map_err(|error| error.to_string())?;
    Ok(service.gamepads().map(|(_, gamepad)| gamepad.name().into()).collect())
}
