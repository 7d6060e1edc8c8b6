// A tracer as people write them, over the types of header.py.
#include "vmlinux.h"

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_tracing.h>

struct job {
	int id;
	unsigned state : 3;
	struct job *parent;
	struct owner *owner;
	struct { u64 started, waited; } times;
	char title[16];
} __attribute__((preserve_access_index));

struct sample { u64 elapsed; int id, parent; char title[16]; u32 buckets[20]; };

const volatile int only_id = 0;
const volatile bool is_verbose = false;
u64 dropped;

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 4096);
	__type(key, int);
	__type(value, struct sample);
} samples SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 1 << 16);
} events SEC(".maps");

static u32 bucket_of(u64 value)
{
	u32 bucket = 0;

#pragma unroll
	for (int shift = 16; shift; shift /= 2) {
		if (value >> shift) {
			value >>= shift;
			bucket += shift;
		}
	}
	return bucket < 20 ? bucket : 19;
}

static __always_inline int note(struct job *job, bool is_done)
{
	struct sample fresh = {}, *sample;
	int id = BPF_CORE_READ(job, id);

	if (only_id && id != only_id)
		return 0;
	sample = bpf_map_lookup_elem(&samples, &id);
	if (!sample) {
		fresh.parent = BPF_CORE_READ(job, parent, parent, id);
		BPF_CORE_READ_STR_INTO(&fresh.title, job, title);
		if (bpf_core_field_exists(job->times))
			fresh.elapsed = BPF_CORE_READ(job, times.waited);
		return bpf_map_update_elem(&samples, &id, &fresh, BPF_NOEXIST);
	}
	sample->elapsed = bpf_ktime_get_ns() - BPF_CORE_READ(job, times.started);
	__sync_fetch_and_add(&sample->buckets[bucket_of(sample->elapsed / 1000)], 1);
	if (is_done && BPF_CORE_READ_BITFIELD_PROBED(job, state) == 2) {
		struct sample *event = bpf_ringbuf_reserve(&events, sizeof(*event), 0);

		if (!event)
			return dropped++, 0;
		*event = *sample;
		bpf_ringbuf_submit(event, 0);
	}
	if (is_verbose)
		bpf_printk("job %d took %llu", id, sample->elapsed);
	return 0;
}

SEC("fentry/start") int BPF_PROG(start, struct job *job) { return note(job, false); }
SEC("fexit/finish") int BPF_PROG(finish, struct job *job, int code) { return note(job, !code); }

SEC("raw_tp") __attribute__((naked)) void tick(void)
{
	asm volatile("call %[now]; r1 = r0; r1 &= 7; if r1 > 3 goto 1f;"
		     "*(u64 *)(r10 - 8) = r1; 1: r0 = 0; exit;" :: [now] "i"(bpf_ktime_get_ns));
}

char LICENSE[] SEC("license") = "GPL";
