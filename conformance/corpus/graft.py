"""Debian's kernel has neither sched_ext nor HID-BPF. These add their types to a vmlinux.h,
copied from the kernel's sources."""

import re

from common import paths

_END = "#ifndef BPF_NO_KFUNC_PROTOTYPES"  # follows the last type in a vmlinux.h
_TASK = re.compile(r"(?ms)^struct task_struct \{.*?^(?=\};)")


def _definitions(path: str, pattern: str) -> str:
    """The top-level definitions in a file that start with `pattern`, every option enabled."""
    text = re.sub(r"(?s)/\*.*?\*/", "", (paths.LINUX / path).read_text())
    found = re.findall(rf"(?ms)^(?:{pattern}) \{{(?:\}}|.*?^\}})[^;]*;\n", text)
    return re.sub(r"(?m)^(#.*|\s*)\n", "", "".join(found))


def _constants(path: str, pattern: str) -> dict[str, str]:
    text = (paths.LINUX / path).read_text()
    return dict(re.findall(rf"(?m)^#define\s+({pattern})\s+(0x\w+)", text))


def sched_ext(header: str) -> str:
    public = "include/linux/sched/ext.h"
    entity = _definitions(public, r"struct scx_dsq_list_node|struct sched_ext_entity")
    rest = _definitions(public, r"enum \w+|struct scx_dispatch_q") + _definitions(
        "kernel/sched/ext.c", r"enum scx_(?!opi\b)\w+|struct (?:scx_\w+_args|scx_exit_info"
        r"|scx_dump_ctx|sched_ext_ops|bpf_iter_scx_dsq)")
    macros = {"HZ": "250", "SCHED_CAPACITY_SCALE": "1024", "U64_MAX": "-1ULL",
              "rcu_head": "callback_head",
              **_constants("kernel/sched/sched.h", r"WF_\w+|(?:EN|DE)QUEUE_\w+")}
    entity, rest = ("".join(macros.get(word, word) for word in re.split(r"(\w+)", text))
                    for text in (entity, rest))
    header = _TASK.sub(lambda task: f"{entity}{task[0]}\tstruct sched_ext_entity scx;\n", header)
    return header.replace(_END, rest + _END)


def hid_bpf(header: str) -> str:
    types = _definitions("include/linux/hid_bpf.h", "struct hid_bpf_(?:ctx|ops)")
    return header.replace(_END, types + _END)
