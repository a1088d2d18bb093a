package upstream

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// tether keeps the provider that cmd will start, and its children, from outliving
// this process. Call bind once it runs, and release to end them.
func tether(cmd *exec.Cmd, _ string) (bind func() error, release func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	bind = func() error {
		process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(cmd.Process.Pid))
		if err != nil {
			return err
		}
		defer func() { _ = windows.CloseHandle(process) }()
		return windows.AssignProcessToJobObject(job, process)
	}
	return bind, func() { _ = windows.CloseHandle(job) }, err
}
