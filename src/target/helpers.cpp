#include "target/helpers.h"

#include <iterator>

namespace osmia::target {
namespace {

using enum Helper::Reach;

constexpr Helper filling(std::string_view name, int8_t output) {
  return {name, nothing, output, static_cast<int8_t>(output + 1), true};
}

constexpr Helper finding(std::string_view name, Helper::Reach reach) {
  return {.name = name, .reach = reach, .returns_map_memory = true};
}

// In order of number. The kernel's list is closed: it gains only kfuncs.
constexpr Helper helpers[] = {
    {"unspec", anything},  // 0
    finding("map_lookup_elem", nothing),
    {"map_update_elem", shared},
    {"map_delete_elem", shared},
    filling("probe_read", 0),
    {"ktime_get_ns", nothing},
    {"trace_printk", nothing},
    {"get_prandom_u32", nothing},
    {"get_smp_processor_id", nothing},
    {"skb_store_bytes", context},
    {"l3_csum_replace", context},  // 10
    {"l4_csum_replace", context},
    {"tail_call", anything},
    {"clone_redirect", context},
    {"get_current_pid_tgid", nothing},
    {"get_current_uid_gid", nothing},
    {"get_current_comm", nothing, 0, 1},
    {"get_cgroup_classid", nothing},
    {"skb_vlan_push", context},
    {"skb_vlan_pop", context},
    {"skb_get_tunnel_key", nothing, 1, 2},  // 20
    {"skb_set_tunnel_key", context},
    {"perf_event_read", nothing},
    {"redirect", nothing},
    {"get_route_realm", nothing},
    {"perf_event_output", nothing},
    filling("skb_load_bytes", 2),
    {"get_stackid", nothing},
    {"csum_diff", nothing},
    {"skb_get_tunnel_opt", nothing, 1, 2},
    {"skb_set_tunnel_opt", context},  // 30
    {"skb_change_proto", context},
    {"skb_change_type", context},
    {"skb_under_cgroup", nothing},
    {"get_hash_recalc", context},
    {"get_current_task", nothing},
    {"probe_write_user", shared},
    {"current_task_under_cgroup", nothing},
    {"skb_change_tail", context},
    {"skb_pull_data", context},
    {"csum_update", context},  // 40
    {"set_hash_invalid", context},
    {"get_numa_node_id", nothing},
    {"skb_change_head", context},
    {"xdp_adjust_head", context},
    {"probe_read_str", nothing, 0, 1},
    {"get_socket_cookie", nothing},
    {"get_socket_uid", nothing},
    {"set_hash", context},
    {"setsockopt", shared},
    {"skb_adjust_room", context},  // 50
    {"redirect_map", nothing},
    {"sk_redirect_map", shared},
    {"sock_map_update", shared},
    {"xdp_adjust_meta", context},
    {"perf_event_read_value", nothing, 2, 3},
    {"perf_prog_read_value", nothing, 1, 2},
    {"getsockopt", nothing, 3, 4},
    {"override_return", shared},
    {"sock_ops_cb_flags_set", shared},
    {"msg_redirect_map", shared},  // 60
    {"msg_apply_bytes", shared},
    {"msg_cork_bytes", shared},
    {"msg_pull_data", shared},
    {"bind", shared},
    {"xdp_adjust_tail", context},
    {"skb_get_xfrm_state", nothing, 2, 3},
    {"get_stack", nothing, 1, 2},
    {"skb_load_bytes_relative", nothing, 2, 3},
    {"fib_lookup", nothing, 1, 2},
    {"sock_hash_update", shared},  // 70
    {"msg_redirect_hash", shared},
    {"sk_redirect_hash", shared},
    {"lwt_push_encap", shared},
    {"lwt_seg6_store_bytes", shared},
    {"lwt_seg6_adjust_srh", shared},
    {"lwt_seg6_action", shared},
    {"rc_repeat", shared},
    {"rc_keydown", shared},
    {"skb_cgroup_id", nothing},
    {"get_current_cgroup_id", nothing},  // 80
    finding("get_local_storage", nothing),
    {"sk_select_reuseport", shared},
    {"skb_ancestor_cgroup_id", nothing},
    {"sk_lookup_tcp", nothing},
    {"sk_lookup_udp", nothing},
    {"sk_release", shared},
    {"map_push_elem", shared},
    {"map_pop_elem", shared, 1},
    {"map_peek_elem", shared, 1},
    {"msg_push_data", shared},  // 90
    {"msg_pop_data", shared},
    {"rc_pointer_rel", shared},
    {"spin_lock", shared},
    {"spin_unlock", shared},
    {"sk_fullsock", nothing},
    {"tcp_sock", nothing},
    {"skb_ecn_set_ce", context},
    {"get_listener_sock", nothing},
    {"skc_lookup_tcp", nothing},
    {"tcp_check_syncookie", nothing},  // 100
    {"sysctl_get_name", nothing, 1, 2},
    {"sysctl_get_current_value", nothing, 1, 2},
    {"sysctl_get_new_value", nothing, 1, 2},
    {"sysctl_set_new_value", shared},
    {"strtol", nothing, 3},
    {"strtoul", nothing, 3},
    finding("sk_storage_get", shared),
    {"sk_storage_delete", shared},
    {"send_signal", nothing},
    {"tcp_gen_syncookie", nothing},  // 110
    {"skb_output", nothing},
    filling("probe_read_user", 0),
    filling("probe_read_kernel", 0),
    {"probe_read_user_str", nothing, 0, 1},
    {"probe_read_kernel_str", nothing, 0, 1},
    {"tcp_send_ack", shared},
    {"send_signal_thread", nothing},
    {"jiffies64", nothing},
    {"read_branch_records", nothing, 1, 2},
    {"get_ns_current_pid_tgid", nothing, 2, 3},  // 120
    {"xdp_output", nothing},
    {"get_netns_cookie", nothing},
    {"get_current_ancestor_cgroup_id", nothing},
    {"sk_assign", shared},
    {"ktime_get_boot_ns", nothing},
    {"seq_printf", shared},
    {"seq_write", shared},
    {"sk_cgroup_id", nothing},
    {"sk_ancestor_cgroup_id", nothing},
    {"ringbuf_output", nothing},  // 130
    finding("ringbuf_reserve", nothing),
    {"ringbuf_submit", shared},
    {"ringbuf_discard", shared},
    {"ringbuf_query", nothing},
    {"csum_level", context},
    {"skc_to_tcp6_sock", nothing},
    {"skc_to_tcp_sock", nothing},
    {"skc_to_tcp_timewait_sock", nothing},
    {"skc_to_tcp_request_sock", nothing},
    {"skc_to_udp6_sock", nothing},  // 140
    {"get_task_stack", nothing, 1, 2},
    {"load_hdr_opt", nothing, 1, 2},
    {"store_hdr_opt", shared},
    {"reserve_hdr_opt", shared},
    finding("inode_storage_get", shared),
    {"inode_storage_delete", shared},
    {"d_path", nothing, 1, 2},
    {"copy_from_user", shared, 0, 1},
    {"snprintf_btf", nothing, 0, 1},
    {"seq_printf_btf", shared},  // 150
    {"skb_cgroup_classid", nothing},
    {"redirect_neigh", nothing},
    {"per_cpu_ptr", nothing},
    {"this_cpu_ptr", nothing},
    {"redirect_peer", nothing},
    finding("task_storage_get", shared),
    {"task_storage_delete", shared},
    {"get_current_task_btf", nothing},
    {"bprm_opts_set", shared},
    {"ktime_get_coarse_ns", nothing},  // 160
    {"ima_inode_hash", shared, 1, 2},
    {"sock_from_file", nothing},
    {"check_mtu", nothing, 2},
    {"for_each_map_elem", anything},
    {"snprintf", nothing, 0, 1},
    {"sys_bpf", anything},
    {"btf_find_by_name_kind", nothing},
    {"sys_close", shared},
    {"timer_init", anything},
    {"timer_set_callback", anything},  // 170
    {"timer_start", shared},
    {"timer_cancel", shared},
    {"get_func_ip", nothing},
    {"get_attach_cookie", nothing},
    {"task_pt_regs", nothing},
    {"get_branch_snapshot", nothing, 0, 1},
    {"trace_vprintk", nothing},
    {"skc_to_unix_sock", nothing},
    {"kallsyms_lookup_name", nothing, 3},
    {"find_vma", anything},  // 180
    {"loop", anything},
    {"strncmp", nothing},
    {"get_func_arg", nothing, 2},
    {"get_func_ret", nothing, 1},
    {"get_func_arg_cnt", nothing},
    {"get_retval", nothing},
    {"set_retval", shared},
    {"xdp_get_buff_len", nothing},
    {"xdp_load_bytes", nothing, 2, 3},
    {"xdp_store_bytes", context},  // 190
    {"copy_from_user_task", shared, 0, 1},
    {"skb_set_tstamp", context},
    {"ima_file_hash", shared, 1, 2},
    {"kptr_xchg", anything},
    finding("map_lookup_percpu_elem", nothing),
    {"skc_to_mptcp_sock", nothing},
    {"dynptr_from_mem", anything},
    {"ringbuf_reserve_dynptr", anything},
    {"ringbuf_submit_dynptr", anything},
    {"ringbuf_discard_dynptr", anything},  // 200
    {"dynptr_read", anything},
    {"dynptr_write", anything},
    {"dynptr_data", anything},
    {"tcp_raw_gen_syncookie_ipv4", nothing},
    {"tcp_raw_gen_syncookie_ipv6", nothing},
    {"tcp_raw_check_syncookie_ipv4", nothing},
    {"tcp_raw_check_syncookie_ipv6", nothing},
    {"ktime_get_tai_ns", nothing},
    {"user_ringbuf_drain", anything},
    finding("cgrp_storage_get", shared),  // 210
    {"cgrp_storage_delete", shared},
};

}  // namespace

const Helper& helper(uint64_t number) { return helpers[number < std::size(helpers) ? number : 0]; }

}  // namespace osmia::target
