#!/usr/bin/env python3
"""Prints a tracer of production scale: one file of deep always_inline trees and unrolled loops,
with relocated reads throughout. Usage: production.py [PROGRAMS]"""

import random
import sys

RECORDS = 24
FIELDS = 12
DEFAULT_PROGRAMS = 20

PRELUDE = """
typedef unsigned int u32;
typedef unsigned long long u64;
#define INLINE static inline __attribute__((always_inline))
#define SEC(name) __attribute__((section(name), used))
static void *(*const map_lookup)(void *, const void *) = (void *)1;
static long (*const map_update)(void *, const void *, const void *, u64) = (void *)2;
static u64 (*const current_task)(void) = (void *)35;
static long (*const read_kernel)(void *, u32, const void *) = (void *)113;
static long (*const read_string)(void *, u32, const void *) = (void *)115;
#define READ(pointer, field) ({ \\
  typeof((pointer)->field) value_; \\
  typeof(pointer) base_ = (pointer); \\
  read_kernel(&value_, sizeof value_, __builtin_preserve_access_index(&base_->field)); \\
  value_; })
#define MAP(name, kind, Key, Value) \\
  struct { int (*type)[kind]; int (*max_entries)[64]; Key *key; Value *value; } name SEC(".maps")

#define ROOM 4096
struct event { u32 used, count; u64 scopes; char bytes[2 * ROOM]; };
MAP(events, 6, u32, struct event);
MAP(filters, 1, u64, u64);
char LICENSE[] SEC("license") = "GPL";

INLINE int save_number(struct event *event, u64 number) {
  u32 used = event->used;
  if (used > ROOM) return 0;
  *(u64 *)&event->bytes[used & (ROOM - 8)] = number;
  event->used = used + 8;
  event->count++;
  return 1;
}

INLINE int save_text(struct event *event, const char *text) {
  long size = read_string(&event->bytes[event->used & (ROOM - 1)], 256, text);
  if (size <= 0) return 0;
  event->used += size;
  event->count++;
  return 1;
}

INLINE u64 match(u64 key, u64 scopes) {
  u64 *allowed = map_lookup(&filters, &key);
  return allowed ? scopes & *allowed : scopes;
}
"""


def record(index: int) -> str:
    numbers = " ".join(f"{'u32' if n % 3 else 'u64'} field{n};" for n in range(FIELDS))
    return (f"struct node{index} {{ {numbers} const char *name; struct node{index} *parent; "
            f"struct node{(index + 1) % RECORDS} *next; }};")


def leaf(index: int, chance: random.Random) -> str:
    first, second, third, *rest = (f"field{n}" for n in chance.sample(range(FIELDS), 11))
    others = " ^ ".join(f"READ(node, {field})" for field in rest)
    return f"""
INLINE u64 describe{index}(struct event *event, struct node{index} *node, u64 scopes) {{
  u64 id = READ(node, {first}) ^ {others};
  if (id & {1 << chance.randrange(8)}) {{
    typeof(node->next) next = READ(node, next);
    id += READ(next, {second});
  }}
  scopes = match(id, scopes);
  if (scopes && save_number(event, READ(node, {third}))) save_text(event, READ(node, name));
  return scopes;
}}"""


def walk(index: int, chance: random.Random) -> str:
    return f"""
INLINE u64 walk{index}(struct event *event, struct node{index} *node, u64 scopes) {{
#pragma unroll
  for (int depth = 0; depth < {chance.randrange(10, 17)}; depth++) {{
    struct node{index} *parent = READ(node, parent);
    if (parent == node) break;
    scopes = describe{index}(event, node, scopes);
    node = parent;
  }}
  return describe{(index + 1) % RECORDS}(event, READ(node, next), scopes);
}}"""


def program(index: int, chance: random.Random) -> str:
    steps = []
    for _ in range(chance.randrange(7, 12)):
        kind = chance.randrange(RECORDS)
        steps.append(f"  if (event->scopes & {1 << chance.randrange(30)})\n"
                     f"    scopes = walk{kind}(event, (void *)context[{chance.randrange(4)}],"
                     " scopes);")
    body = "\n".join(steps)
    return f"""
SEC("raw_tp") int trace{index}(u64 *context) {{
  u32 zero = 0;
  struct event *event = map_lookup(&events, &zero);
  if (!event) return 0;
  u64 task = current_task(), scopes = match(task, -1);
{body}
  return map_update(&filters, &task, &scopes, 0);
}}"""


def generate(programs: int = DEFAULT_PROGRAMS) -> str:
    chance = random.Random(1)
    parts = [PRELUDE]
    parts += [record(index) for index in range(RECORDS)]
    parts += [leaf(index, chance) for index in range(RECORDS)]
    parts += [walk(index, chance) for index in range(RECORDS)]
    parts += [program(index, chance) for index in range(programs)]
    return "\n".join(parts) + "\n"


if __name__ == "__main__":
    sys.stdout.write(generate(*map(int, sys.argv[1:2])))
