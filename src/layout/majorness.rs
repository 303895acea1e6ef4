//! The words with which reports and warnings describe a matrix's majorness, which is whether the
//! matrix is stored row by row or column by column.

use crate::target::Majorness;

/// The HLSL keyword that asks for `majorness`.
pub fn majorness_keyword(majorness: Majorness) -> &'static str {
    match majorness {
        Majorness::Row => "row_major",
        Majorness::Column => "column_major",
    }
}

/// The noun for the part of a matrix that is contiguous in memory.
pub fn stored_vector_noun(majorness: Majorness) -> &'static str {
    match majorness {
        Majorness::Row => "row",
        Majorness::Column => "column",
    }
}

/// Why a matrix has its majorness. Unlike the checker's `MajornessSource`, this tells a flag that
/// was given from the default.
#[derive(Clone, Copy)]
pub enum MajornessCause {
    /// `row_major` or `column_major`.
    Keyword,
    /// `#pragma pack_matrix`.
    Pragma,
    /// `-Zpr` or `-Zpc`.
    Flag,
    Default,
}

impl MajornessCause {
    /// The word for this cause in the table and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            MajornessCause::Keyword => "keyword",
            MajornessCause::Pragma => "pragma",
            MajornessCause::Flag => "flag",
            MajornessCause::Default => "default",
        }
    }
}
