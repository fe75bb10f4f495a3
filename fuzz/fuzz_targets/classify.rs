//! Any question gets a reading.
#![no_main]

libfuzzer_sys::fuzz_target!(|question: &str| drop(quorum_classifier::classify(question)));
