//! Static models in a level.

use std::path::Path;

use muss_protocol::wire;
use rapier3d::glamx::Affine3A;

pub(super) fn load(path: &Path, _placement: Affine3A) -> Result<Vec<wire::Mesh>, String> {
    Err(format!("{}: this muss reads no model format", path.display()))
}
