//go:build linux && cgo

package gpu

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/NVIDIA/go-nvml/pkg/nvml/mock"
	"github.com/NVIDIA/go-nvml/pkg/nvml/mock/dgxa100"

	"github.com/inktrace/inktrace/internal/fixture"
)

// machine is a DGX A100 whose card i is GPU-i, on bus 16+i, with i GiB in use.
func machine() (*dgxa100.Server, func() ([]Card, error)) {
	server := dgxa100.New()
	for i, device := range server.Devices {
		d := device.(*dgxa100.Device)
		d.UUID = "GPU-" + string(rune('0'+i)) + "abc"
		d.GetPciInfoFunc = func() (nvml.PciInfo, nvml.Return) { return nvml.PciInfo{Bus: uint32(16 + i)}, nvml.SUCCESS }
		d.GetUtilizationRatesFunc = func() (nvml.Utilization, nvml.Return) { return nvml.Utilization{Gpu: 25}, nvml.SUCCESS }
		d.GetMemoryInfo_v2Func = func() (nvml.Memory_v2, nvml.Return) {
			return nvml.Memory_v2{Total: 40 << 30, Reserved: 1 << 30, Used: uint64(i) << 30, Free: uint64(39-i) << 30}, nvml.SUCCESS
		}
	}
	return server, func() ([]Card, error) { return listCards(server) }
}

func setVisible(t *testing.T, value string) {
	if t.Setenv(visibleVariable, value); value == "unset" {
		fixture.Check(os.Unsetenv(visibleVariable))
	}
}

func TestCUDAAndNVMLMeanTheSameCard(t *testing.T) {
	for _, test := range []struct{ visible, selector, want string }{
		{"unset", "5", "GPU-5abc"}, {"unset", "gpu-3A", "GPU-3abc"}, {"6, 2", "1", "GPU-2abc"}, {"GPU-7abc,GPU-1", "0", "GPU-7abc"},
		{"6,2", "GPU-6abc", "GPU-6abc"}, {"6,2", "GPU-5abc", ""}, {"6,2", "2", ""}, {"6,-1,2", "1", ""}, {"", "0", ""}, {"unset", "8", ""}, {"unset", "GPU-", ""},
	} {
		setVisible(t, test.visible)
		_, list := machine()
		g, err := pin(test.selector, list)
		if test.want == "" {
			if err == nil || !strings.Contains(err.Error(), "--gpu "+test.selector) {
				t.Errorf("%v gave %v and %v", test, g, err)
			}
			continue
		}
		number := test.want[4:5]
		r := fixture.Must(g.Card.Read())
		if os.Getenv(visibleVariable) != test.want || g.Card.Bus != "0000:1"+number+":00" || r.Used>>30 != uint64(number[0]-'0') || *r.Utilization != 0.25 {
			t.Errorf("%v gave %v, %v and %s", test, g.Card, r, os.Getenv(visibleVariable))
		}
	}
}

func TestNumbersAreRefusedWhereCUDAsOrderMayDiffer(t *testing.T) {
	server, list := machine()
	server.Devices[3].(*dgxa100.Device).Name = "A faster card"
	t.Setenv("CUDA_DEVICE_ORDER", "")
	setVisible(t, "0")
	if _, err := pin("0", list); err == nil || !strings.Contains(err.Error(), "UUIDs") {
		t.Error(err)
	}
	t.Setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID")
	if g := fixture.Must(pin("0", list)); g.Card.UUID != "GPU-0abc" {
		t.Error(g.Card)
	}
}

func TestAPodGetsItsOwnCardOrPartition(t *testing.T) {
	server, list := machine()
	own := server.Devices[6].(*dgxa100.Device)
	server.DeviceGetHandleByIndexFunc = func(index int) (nvml.Device, nvml.Return) {
		if index != 6 {
			return nil, nvml.ERROR_NO_PERMISSION
		}
		return own, nvml.SUCCESS
	}
	setVisible(t, "unset")
	if g := fixture.Must(pin("0", list)); g.Card.UUID != own.UUID {
		t.Error(g.Card)
	}

	own.MigMode, own.GetMaxMigDeviceCountFunc = nvml.DEVICE_MIG_ENABLE, func() (int, nvml.Return) { return 7, nvml.SUCCESS }
	own.GetMigDeviceHandleByIndexFunc = func(slot int) (nvml.Device, nvml.Return) {
		if slot != 2 {
			return nil, nvml.ERROR_NOT_FOUND
		}
		return &mock.Device{
			GetUUIDFunc: func() (string, nvml.Return) { return "MIG-2", nvml.SUCCESS }, GetNameFunc: own.GetNameFunc,
			GetMemoryInfo_v2Func: func() (nvml.Memory_v2, nvml.Return) {
				return nvml.Memory_v2{Total: 5 << 30, Free: 4 << 30}, nvml.SUCCESS
			},
			GetUtilizationRatesFunc: func() (nvml.Utilization, nvml.Return) { return nvml.Utilization{}, nvml.ERROR_NOT_SUPPORTED },
		}, nvml.SUCCESS
	}
	setVisible(t, "unset")
	g := fixture.Must(pin("0", list))
	if r := fixture.Must(g.Card.Read()); os.Getenv(visibleVariable) != "MIG-2" || r.Total != 5<<30 || r.Utilization != nil {
		t.Errorf("got %v and %v", g.Card, r)
	}
	if err := g.CheckFit(6<<30, 80<<30); err == nil || !strings.Contains(err.Error(), "6144 MiB") || !strings.Contains(err.Error(), "4096 MiB") || g.CheckFit(3<<30, 0) != nil {
		t.Error(err)
	}
}

func TestWithoutNVMLOnlyTheBackendCanFindACard(t *testing.T) {
	server, list := machine()
	server.InitFunc = func() nvml.Return { return nvml.ERROR_LIBRARY_NOT_FOUND }
	if g := fixture.Must(pin("0", list)); g.Card != nil {
		t.Error(g.Card)
	}
	if _, err := pin("GPU-0abc", list); !errors.Is(err, nvml.ERROR_LIBRARY_NOT_FOUND) {
		t.Error(err)
	}
}
