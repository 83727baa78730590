//! From a file's bytes to text.

pub(super) fn decode(bytes: Vec<u8>) -> String {
    match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, odd_byte) = bytes.as_chunks();
    char::decode_utf16(pairs.iter().copied().map(unit))
        .map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER))
        .chain(odd_byte.iter().map(|_| char::REPLACEMENT_CHARACTER))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn marked_encodings_give_the_same_text() {
        let text = "a: é😀\r\n";
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        assert_eq!(decode(units().flat_map(u16::to_le_bytes).collect()), text);
        assert_eq!(decode(units().flat_map(u16::to_be_bytes).collect()), text);
        assert_eq!(decode(format!("\u{feff}{text}").into_bytes()), text);
    }

    #[test]
    fn stray_bytes_are_replaced() {
        assert_eq!(decode(b"caf\xe9 \xe2\x82!".to_vec()), "caf\u{fffd} \u{fffd}!");
    }
}
