package step

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
)

// The tags of encoded values. Unlike JSON, the encoding keeps every string and type as it is, and costs little to read.
const (
	tagNull = iota
	tagFalse
	tagTrue
	tagInt
	tagFloat
	tagNumber
	tagString
	tagList
	tagMap
)

// appendValue encodes a value, as package yamltext defines one.
func appendValue(b []byte, value any) []byte {
	switch v := value.(type) {
	case nil:
		return append(b, tagNull)
	case bool:
		if v {
			return append(b, tagTrue)
		}
		return append(b, tagFalse)
	case int64:
		return binary.AppendVarint(append(b, tagInt), v)
	case float64:
		return binary.AppendUvarint(append(b, tagFloat), math.Float64bits(v))
	case json.Number:
		return appendText(append(b, tagNumber), string(v))
	case string:
		return appendText(append(b, tagString), v)
	case []any:
		b = appendLength(append(b, tagList), len(v))
		for _, item := range v {
			b = appendValue(b, item)
		}
		return b
	case map[string]any:
		b = appendLength(append(b, tagMap), len(v))
		for key, item := range v {
			b = appendValue(appendText(b, key), item)
		}
		return b
	default:
		panic(fmt.Errorf("not a JSON value: %T", value))
	}
}

func appendLength(b []byte, n int) []byte { return binary.AppendVarint(b, int64(n)) }

func appendText[T string | []byte](b []byte, text T) []byte {
	return append(appendLength(b, len(text)), text...)
}

// decoder reads what the append functions wrote. It does not validate it.
type decoder struct{ rest []byte }

func (d *decoder) value() any {
	tag := d.rest[0]
	d.rest = d.rest[1:]
	switch tag {
	case tagFalse, tagTrue:
		return tag == tagTrue
	case tagInt:
		return d.integer()
	case tagFloat:
		bits, size := binary.Uvarint(d.rest)
		d.rest = d.rest[size:]
		return math.Float64frombits(bits)
	case tagNumber:
		return json.Number(d.text())
	case tagString:
		return string(d.text())
	case tagList:
		list := make([]any, d.integer())
		for i := range list {
			list[i] = d.value()
		}
		return list
	case tagMap:
		n := d.integer()
		m := make(map[string]any, n)
		for range n {
			key := string(d.text())
			m[key] = d.value()
		}
		return m
	default:
		return nil
	}
}

func (d *decoder) integer() int64 {
	n, size := binary.Varint(d.rest)
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) text() []byte {
	n := d.integer()
	text := d.rest[:n:n]
	d.rest = d.rest[n:]
	return text
}
