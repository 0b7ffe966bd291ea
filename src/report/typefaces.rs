//! The bundled fonts' files, by their stems.

#[cfg(not(target_family = "wasm"))]
pub fn file(name: &str) -> &'static [u8] {
    match name {
        "SourceSansPro-Regular" => include_bytes!("../../assets/fonts/SourceSansPro-Regular.ttf"),
        "SourceSansPro-Semibold" => include_bytes!("../../assets/fonts/SourceSansPro-Semibold.ttf"),
        "SourceSerifPro-Regular" => include_bytes!("../../assets/fonts/SourceSerifPro-Regular.ttf"),
        "SourceSerifPro-Semibold" => include_bytes!("../../assets/fonts/SourceSerifPro-Semibold.ttf"),
        "DejaVuSans" => dejavu::sans::regular(),
        "DejaVuSans-Bold" => dejavu::sans::bold(),
        "DejaVuSansMono" => dejavu::sans_mono::regular(),
        _ => unreachable!("no font called {name} is bundled"),
    }
}

/// Together they outweigh the static page's code, so it fetches each when it is first needed.
#[cfg(target_family = "wasm")]
pub fn file(name: &str) -> &'static [u8] {
    crate::host::font(name).leak()
}
