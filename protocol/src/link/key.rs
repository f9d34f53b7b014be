//! Keys. A client proves that it has one by an HMAC of the world's nonce, and never sends the key itself.

use std::{fmt, io};

use hmac::{Hmac, Mac};
use sha2::Sha256;

use crate::entropy;

/// A shared secret. It never shows in `Debug` output.
#[derive(Clone, PartialEq)]
pub struct Key(String);

impl Key {
    pub fn new(secret: &str) -> Self {
        Self(secret.trim().into())
    }

    /// Makes a key of 128 random bits from the operating system, written in hex.
    pub fn generate() -> io::Result<Self> {
        Ok(Self(Self::nonce()?.iter().map(|byte| format!("{byte:02x}")).collect()))
    }

    /// Random bytes that nobody can guess.
    pub fn nonce() -> io::Result<[u8; 16]> {
        entropy::random_bytes()
    }

    /// The secret itself, for handing the key to its owner.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// The answer to a challenge.
    pub fn prove(&self, nonce: &[u8]) -> Vec<u8> {
        self.mac(nonce).finalize().into_bytes().to_vec()
    }

    /// Checks a proof in constant time.
    pub fn accepts(&self, nonce: &[u8], proof: &[u8]) -> bool {
        self.mac(nonce).verify_slice(proof).is_ok()
    }

    fn mac(&self, nonce: &[u8]) -> Hmac<Sha256> {
        Hmac::<Sha256>::new_from_slice(self.0.as_bytes()).expect("HMAC takes any key").chain_update(nonce)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Key(..)")
    }
}
