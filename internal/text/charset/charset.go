// Package charset converts the bytes of a text file to UTF-8.
package charset

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte order mark in UTF-8.
const BOM = "\uFEFF"

// Decode returns data as UTF-8 without a byte order mark. Data that has no mark is returned unchanged, valid or not.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // invalid UTF-16 becomes U+FFFD, not an error
	return text
}
