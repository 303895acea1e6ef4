//! Shaders that together have every table of a listing.

/// A shader, and the flags that it is compiled with.
pub struct TablesCase {
    /// The expected tables are in the file of this name, with the extension `txt`.
    pub name: &'static str,
    pub source: &'static str,
    pub flags: &'static str,
}

pub const RESOURCES: &str = include_str!("resources.hlsl");
const STAGES: &str = include_str!("stages.hlsl");
const SUBOBJECTS: &str = include_str!("subobjects.hlsl");

#[rustfmt::skip]
pub const CASES: [TablesCase; 9] = [
    TablesCase { name: "resources", source: RESOURCES, flags: "-T ps_6_0" },
    TablesCase { name: "stripped", source: RESOURCES, flags: "-T ps_6_0 -Qstrip_reflect" },
    TablesCase { name: "vertex", source: STAGES, flags: "-T vs_6_1 -E vertex" },
    TablesCase { name: "hull", source: STAGES, flags: "-T hs_6_0 -E hull" },
    TablesCase { name: "domain", source: STAGES, flags: "-T ds_6_0 -E domain" },
    TablesCase { name: "geometry", source: STAGES, flags: "-T gs_6_0 -E geometry" },
    TablesCase { name: "mesh", source: STAGES, flags: "-T ms_6_5 -E mesh" },
    TablesCase { name: "compute", source: STAGES, flags: "-T cs_6_6 -E compute -Zi -Fd a.pdb" },
    TablesCase { name: "subobjects", source: SUBOBJECTS, flags: "-T lib_6_5" },
];

/// The comment that opens a listing.
pub fn tables_of(listing: &str) -> &str {
    let (tables, _) = listing.split_once("target datalayout").unwrap();
    tables
}
