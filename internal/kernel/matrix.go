package kernel

// Matrix is a view of float32 values in rows.
type Matrix struct {
	Data       []float32
	Rows, Cols int
	Stride     int // distance from one row to the next
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{Data: make([]float32, rows*cols), Rows: rows, Cols: cols, Stride: cols}
}

// Reshape gives m a new size and undefined values, reusing its memory if it can.
func (m *Matrix) Reshape(rows, cols int) {
	if cap(m.Data) < rows*cols {
		m.Data = make([]float32, rows*cols)
	}
	*m = Matrix{Data: m.Data[:rows*cols], Rows: rows, Cols: cols, Stride: cols}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols:m.Cols] }

// RowRange returns a view of rows [from, to).
func (m Matrix) RowRange(from, to int) Matrix {
	m.Data, m.Rows = m.Data[from*m.Stride:], to-from
	return m
}

// ColRange returns a view of columns [from, to).
func (m Matrix) ColRange(from, to int) Matrix {
	m.Data, m.Cols = m.Data[from:], to-from
	return m
}

// check panics unless all of m lies within its data. The assembly has no
// bounds checks of its own.
func (m Matrix) check() {
	if m.Rows < 1 || m.Cols < 1 || m.Stride < 0 || len(m.Data) < (m.Rows-1)*m.Stride+m.Cols {
		panic("kernel: matrix is empty or larger than its data")
	}
}

// Mul sets c to a*b.
func Mul(c, a, b Matrix) {
	a.check()
	mul(c, a.Data, a.Rows, a.Cols, a.Stride, 1, b)
}

// MulTransposed sets c to transpose(a)*b.
func MulTransposed(c, a, b Matrix) {
	a.check()
	mul(c, a.Data, a.Cols, a.Rows, 1, a.Stride, b)
}

// depthStep is how many rows of b are used at a time: 128 x Panel floats stay
// in the first-level cache while the tiles of a go by.
const depthStep = 128

func mul(c Matrix, a []float32, rows, depth, aStride, aStep int, b Matrix) {
	b.check()
	c.check()
	if c.Rows != rows || b.Rows != depth || c.Cols != b.Cols || c.Cols%Panel != 0 {
		panic("kernel: shapes do not match")
	}
	for col := 0; col < c.Cols; col += Panel {
		for k := 0; k < depth; k += depthStep {
			for row := 0; row < rows; row += TileRows {
				active.floatTile(c.Data[row*c.Stride+col:], c.Stride,
					a[row*aStride+k*aStep:], aStride, aStep, min(TileRows, rows-row),
					b.Data[k*b.Stride+col:], b.Stride, min(depthStep, depth-k), k > 0)
			}
		}
	}
}
