//! The 3D viewer of muss.
