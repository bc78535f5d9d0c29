package typesense

import (
	"encoding/binary"
	"hash/crc32"
	"math"
)

// Release 0.24.1 cannot filter by the start of a string, but it can by a range of
// numbers. So an address is cut into pieces, and each becomes a number: a hash of all
// that stands before the piece, followed by the piece. A prefix fixes the leading bits of one.
const pieceBytes = 4

func addressKeys(address string) (keys []int64) {
	var before uint32
	for start := 0; start < len(address); start += pieceBytes {
		var piece [pieceBytes]byte
		copy(piece[:], address[start:])
		keys = append(keys, int64(before&math.MaxInt32)<<(8*pieceBytes)|int64(binary.BigEndian.Uint32(piece[:])))
		before = crc32.Update(before, crc32.IEEETable, piece[:])
	}
	return keys
}

// addressRange bounds a key of each address that starts with a prefix, which is not empty.
func addressRange(prefix string) (least, most int64) {
	keys := addressKeys(prefix)
	openBits := 8 * (len(keys)*pieceBytes - len(prefix))
	least = keys[len(keys)-1]
	return least, least | (1<<openBits - 1)
}
