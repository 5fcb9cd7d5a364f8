package capacity_test

import (
	"testing"

	"github.com/jevprobe/probe/internal/fasttest"
)

func TestMain(m *testing.M) { fasttest.Main(m) }
