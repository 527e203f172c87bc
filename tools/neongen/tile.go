package main

// A tile is covered in parts of 6 rows and 16 columns, whose sums fill 24
// registers. Six more hold the rows' inputs, and two the weights.
const (
	tileRows, tileColumns, partVectors = 6, 64, 4

	firstInput, firstWeight vector = 24, 30
)

func sum(row, v int) vector { return vector(row*partVectors + v) }

// tile runs the parts of a product. For each, multiply finds rows pointing into a, and
// leaves the sums. finish may change a row's before they are stored.
func tile(stride register, multiply func(rows []register, column register), finish func(row int)) {
	a, count, c, cStride, adding := param("a"), param("rows"), param("c"), param("cStride"), param("add")
	column, out := newRegister(), newRegister() // column is in bytes
	var rows []register
	for range tileRows {
		rows = append(rows, newRegister())
	}
	emit("MOVD $0, %v", column)

	label("part")
	// Rows past the last real one repeat it, so a short tile never reads out of bounds.
	emit("MOVD %v, %v", a, rows[0])
	for r := 1; r < tileRows; r++ {
		emit("CMP $%d, %v", r, count)
		emit("CSEL GT, %v, ZR, %v", stride, scratch)
		emit("ADD %v, %v, %v", scratch, rows[r-1], rows[r])
	}
	for v := range vector(tileRows * partVectors) {
		zero(v)
	}
	multiply(rows, column)

	emit("ADD %v, %v, %v", column, c, out)
	for r := range tileRows {
		emit("CMP $%d, %v", r, count)
		emit("BLE stored")
		finish(r)
		write := "write" + string(rune('0'+r))
		emit("CBZ %v, %s", adding, write)
		for v := range partVectors {
			load(firstInput, out, 16*v)
			fadd.do(sum(r, v), sum(r, v), firstInput)
		}
		label(write)
		for v := range partVectors {
			store(sum(r, v), out, 16*v)
		}
		emit("ADD %v<<2, %v", cStride, out)
	}
	label("stored")
	emit("ADD $%d, %v", 16*partVectors, column)
	emit("CMP $%d, %v", 4*tileColumns, column)
	emit("BLT part")
}

// accumulate adds the products of one lane of every row's input with a row of weights.
func accumulate(product operation, weights register, offset int) {
	for v := 0; v < partVectors; v += 2 {
		emit("FLDPQ %d(%v), (F%d, F%d)", offset+16*v, weights, firstWeight, firstWeight+1)
		for r := range tileRows {
			product.do(sum(r, v), firstWeight, firstInput+vector(r))
			product.do(sum(r, v+1), firstWeight+1, firstInput+vector(r))
		}
	}
}

func intTile() {
	function("intTile", "(c []float32, cStride int, a []uint8, scales []float32, energies []uint32, rows int, panel []byte, k, fetchFrom, fetchStep int, add bool)")
	k, panel, scales, weights, left := param("k"), param("panel"), param("scales"), newRegister(), newRegister()
	tile(k, func(rows []register, column register) {
		emit("ADD %v, %v, %v", column, panel, weights)
		emit("MOVD %v, %v", k, left)
		countDown("loop", left, 16, func() {
			// SDOT takes signed inputs, so their +128 is undone here, and the panel's offsets are not needed.
			emit("VMOVI $0x80, V%d.B16", firstWeight)
			for r, row := range rows {
				loadNext(firstInput+vector(r), row)
				eor.do(firstInput+vector(r), firstInput+vector(r), firstWeight)
			}
			for lane := range 4 {
				accumulate(sdotLane.lane(lane), weights, lane*4*tileColumns)
			}
			emit("ADD $%d, %v", 16*tileColumns, weights)
		})
	}, func(r int) {
		emit("MOVWU %d(%v), %v", 4*r, scales, scratch)
		emit("VDUP %v, V%d.S4", scratch, firstInput)
		for v := range partVectors {
			load(firstWeight, weights, 4*tileColumns+16*v)
			scvtf.do(sum(r, v), sum(r, v))
			fmul.do(sum(r, v), sum(r, v), firstInput)
			fmul.do(sum(r, v), sum(r, v), firstWeight)
		}
	})
}

func floatTile() {
	function("floatTile", "(c []float32, cStride int, a []float32, aStride, aStep, rows int, b []float32, bStride, k int, add bool)")
	aStride, aStep, b, bStride, k, weights, left := param("aStride"), param("aStep"), param("b"), param("bStride"), param("k"), newRegister(), newRegister()
	emit("LSL $2, %v", aStride)
	tile(aStride, func(rows []register, column register) {
		emit("ADD %v, %v, %v", column, b, weights)
		emit("MOVD %v, %v", k, left)
		countDown("loop", left, 1, func() {
			for r, row := range rows {
				emit("FMOVS (%v), F%d", row, firstInput+vector(r))
				emit("ADD %v<<2, %v", aStep, row)
			}
			accumulate(fmlaLane.lane(0), weights, 0)
			emit("ADD %v<<2, %v", bStride, weights)
		})
	}, func(int) {})
}
