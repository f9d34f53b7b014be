//! Keys, which are proved without being sent.

use std::{fmt, io};

use hmac::{Hmac, Mac};
use sha2::Sha256;

/// A shared secret. It never shows in `Debug` output.
#[derive(Clone, PartialEq)]
pub struct Key(String);

impl Key {
    pub fn new(secret: &str) -> Self {
        Self(secret.trim().into())
    }

    /// 128 bits from the operating system, as hex.
    pub fn generate() -> io::Result<Self> {
        Ok(Self(Self::nonce()?.iter().map(|byte| format!("{byte:02x}")).collect()))
    }

    /// Bytes that nobody can guess.
    pub fn nonce() -> io::Result<[u8; 16]> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(bytes)
    }

    /// For handing the key to its owner.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    pub fn prove(&self, nonce: &[u8]) -> Vec<u8> {
        self.mac(nonce).finalize().into_bytes().to_vec()
    }

    /// Takes the same time wherever a wrong proof differs.
    pub fn accepts(&self, nonce: &[u8], proof: &[u8]) -> bool {
        self.mac(nonce).verify_slice(proof).is_ok()
    }

    fn mac(&self, nonce: &[u8]) -> Hmac<Sha256> {
        Hmac::new_from_slice(self.0.as_bytes()).map(|mac: Hmac<_>| mac.chain_update(nonce)).expect("HMAC takes any key")
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Key(..)")
    }
}
