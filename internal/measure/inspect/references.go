package inspect

import (
	"debug/elf"
	"encoding/binary"
	"slices"

	"golang.org/x/arch/x86/x86asm"
)

// references returns the addresses of the data that a function's code names.
func references(machine elf.Machine, address uint64, code []byte) (addresses []uint64) {
	if machine == elf.EM_AARCH64 {
		return arm64References(address, code)
	}
	for len(code) > 0 {
		instruction, err := x86asm.Decode(code, 64)
		if err != nil {
			break
		}
		code, address = code[instruction.Len:], address+uint64(instruction.Len)
		for _, arg := range instruction.Args {
			if memory, ok := arg.(x86asm.Mem); ok && memory.Base == x86asm.RIP {
				addresses = append(addresses, address+uint64(int32(memory.Disp)))
			}
		}
	}
	return addresses
}

// arm64References finds each ADRP, which gives a page, and takes the rest of the address from the ADD or the load after it.
func arm64References(address uint64, code []byte) (addresses []uint64) {
	const adrpMask, adrp, addMask, add, loadMask, load = 0x9f000000, 0x90000000, 0xffc00000, 0x91000000, 0x3b000000, 0x39000000
	var page uint64
	for bytes := range slices.Chunk(code[:len(code)&^3], 4) {
		word := binary.LittleEndian.Uint32(bytes)
		offset := uint64(word >> 10 & 0xfff)
		switch {
		case page != 0 && word&addMask == add:
			addresses = append(addresses, page+offset)
		case page != 0 && word&loadMask == load:
			addresses = append(addresses, page+offset<<(word>>30))
		}
		page = 0
		if word&adrpMask == adrp {
			pages := int64(int32((word>>5&0x7ffff<<2|word>>29&3)<<11) >> 11)
			page = address&^0xfff + uint64(pages<<12)
		}
		address += 4
	}
	return addresses
}
