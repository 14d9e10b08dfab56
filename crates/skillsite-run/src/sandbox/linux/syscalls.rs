//! seccomp's part: which system calls can be made at all.
//!
//! Calls are allowed by name. Any other seems not to exist, which programs expect of an old kernel
//! and work around. That covers ptrace, io_uring, mounts, keyrings and whatever is added next.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BpfProgram, Error, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use crate::sandbox::policy::Grants;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Files, which Landlock judges.
    SYS_chdir, SYS_close, SYS_close_range, SYS_copy_file_range, SYS_dup, SYS_dup3, SYS_faccessat,
    SYS_faccessat2, SYS_fchdir, SYS_fcntl, SYS_fdatasync, SYS_flock, SYS_fstat, SYS_fstatfs,
    SYS_fsync, SYS_ftruncate, SYS_getcwd, SYS_getdents64, SYS_linkat, SYS_lseek, SYS_mkdirat,
    SYS_newfstatat, SYS_pipe2, SYS_pread64, SYS_preadv, SYS_preadv2, SYS_pwrite64, SYS_pwritev,
    SYS_pwritev2, SYS_read, SYS_readlinkat, SYS_readv, SYS_renameat2, SYS_splice, SYS_statfs,
    SYS_statx, SYS_symlinkat, SYS_tee, SYS_truncate, SYS_umask, SYS_unlinkat, SYS_write, SYS_writev,
    // Memory.
    SYS_brk, SYS_madvise, SYS_membarrier, SYS_mincore, SYS_mprotect, SYS_mremap, SYS_msync,
    SYS_munmap,
    // Its own processes and threads. Landlock judges whom a signal may reach.
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_futex, SYS_getpgid, SYS_getpid,
    SYS_getppid, SYS_getpriority, SYS_getrusage, SYS_getsid, SYS_gettid, SYS_kill, SYS_pidfd_open,
    SYS_pidfd_send_signal, SYS_prctl, SYS_rseq, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_yield, SYS_set_robust_list, SYS_set_tid_address, SYS_setpgid, SYS_setsid, SYS_tgkill,
    SYS_tkill, SYS_wait4, SYS_waitid,
    SYS_restart_syscall, SYS_rt_sigaction, SYS_rt_sigpending, SYS_rt_sigprocmask, SYS_rt_sigreturn,
    SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4,
    // Identity. Without capabilities it cannot become another user.
    SYS_capget, SYS_getegid, SYS_geteuid, SYS_getgid, SYS_getgroups, SYS_getresgid, SYS_getresuid,
    SYS_getuid, SYS_setgid, SYS_setregid, SYS_setresgid, SYS_setresuid, SYS_setreuid, SYS_setuid,
    // Time and waiting.
    SYS_clock_getres, SYS_clock_gettime, SYS_clock_nanosleep, SYS_epoll_create1, SYS_epoll_ctl,
    SYS_epoll_pwait, SYS_epoll_pwait2, SYS_eventfd2, SYS_getitimer, SYS_gettimeofday, SYS_nanosleep,
    SYS_ppoll, SYS_pselect6, SYS_setitimer, SYS_timer_create, SYS_timer_delete, SYS_timer_gettime,
    SYS_timer_settime, SYS_timerfd_create, SYS_timerfd_gettime, SYS_timerfd_settime, SYS_times,
    // The sockets that it was able to open.
    SYS_accept, SYS_accept4, SYS_bind, SYS_connect, SYS_getpeername, SYS_getsockname,
    SYS_getsockopt, SYS_listen, SYS_recvfrom, SYS_recvmmsg, SYS_recvmsg, SYS_sendmmsg, SYS_sendmsg,
    SYS_sendto, SYS_setsockopt, SYS_shutdown,
    // The machine.
    SYS_getcpu, SYS_getrandom, SYS_sysinfo, SYS_uname,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_ON_THIS_CPU: &[c_long] = &[
    SYS_access, SYS_alarm, SYS_arch_prctl, SYS_dup2, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd,
    SYS_fadvise64, SYS_fork, SYS_getdents, SYS_getpgrp, SYS_getrlimit, SYS_link, SYS_lstat,
    SYS_mkdir, SYS_pause, SYS_pipe, SYS_poll, SYS_readlink, SYS_rename, SYS_renameat, SYS_rmdir,
    SYS_select, SYS_sendfile, SYS_setrlimit, SYS_stat, SYS_symlink, SYS_time, SYS_unlink, SYS_vfork,
];
/// renameat, sendfile, getrlimit, setrlimit and fadvise64, which libc names only for some targets.
#[cfg(target_arch = "aarch64")]
const ALLOWED_ON_THIS_CPU: &[c_long] = &[38, 71, 163, 164, 223];

/// These change a file's mode, owner, times or attributes. Landlock does not judge them, so they
/// would work on any file of the user's. Refusing them would break `cp` and `touch`, so they
/// report success and do nothing.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_flistxattr, SYS_fremovexattr,
    SYS_fsetxattr, SYS_listxattr, SYS_llistxattr, SYS_lremovexattr, SYS_lsetxattr, SYS_removexattr,
    SYS_setxattr, SYS_utimensat,
];

#[cfg(target_arch = "x86_64")]
const IGNORED_ON_THIS_CPU: &[c_long] =
    &[SYS_chmod, SYS_chown, SYS_futimesat, SYS_lchown, SYS_utime, SYS_utimes];
#[cfg(target_arch = "aarch64")]
const IGNORED_ON_THIS_CPU: &[c_long] = &[];

/// These fail as on a simple file system, which programs take in silence. `fallocate` could claim
/// any amount of a disk between two checks, and Landlock does not judge who reads attributes.
const UNSUPPORTED: &[c_long] = &[SYS_fallocate, SYS_fgetxattr, SYS_getxattr, SYS_lgetxattr];

/// The `ioctl` requests that only ask about a stream or set up the caller's own use of it. Others
/// can type into a terminal or change a file's flags.
const HARMLESS_IOCTLS: [Ioctl; 8] =
    [FIOCLEX, FIONBIO, FIONCLEX, FIONREAD, TCGETS, TCGETS2, TIOCGPGRP, TIOCGWINSZ];

/// The bits of a socket's type that are not flags.
const SOCKET_TYPE_MASK: u64 = 0xf;

/// Calls, each with the conditions of which one must hold for it to match. None matches always.
type Calls = BTreeMap<c_long, Vec<SeccompRule>>;

/// Applies four filters. The kernel runs them all, and follows the strictest.
pub(super) fn restrict(grants: &Grants) -> Result<(), Error> {
    let mut refused = refused_uses(grants)?;
    refused.extend(setuid_files()?);
    let unsupported = always(UNSUPPORTED.iter());
    let ignored = always(IGNORED.iter().chain(IGNORED_ON_THIS_CPU));
    let allowed = ALLOWED.iter().chain(ALLOWED_ON_THIS_CPU);
    let known =
        always(allowed.chain(refused.keys()).chain(unsupported.keys()).chain(ignored.keys()));

    let error = |number: c_int| SeccompAction::Errno(number as u32);
    apply(refused, error(EACCES), SeccompAction::Allow)?;
    apply(unsupported, error(EOPNOTSUPP), SeccompAction::Allow)?;
    apply(ignored, error(0), SeccompAction::Allow)?;
    // Last, as it leaves out the call that applies a filter.
    apply(known, SeccompAction::Allow, error(ENOSYS))
}

/// The calls that are allowed only with some arguments, each with the uses that are not.
fn refused_uses(grants: &Grants) -> Result<Calls, Error> {
    let families = [AF_INET as u64, AF_INET6 as u64];
    let sockets = if grants.network { vec![none_of(0, &families)?] } else { Vec::new() };
    // Node and asyncio need pairs. Unlike a stream, a datagram socket could send to any other.
    let mut pairs = vec![none_of(0, &[AF_UNIX as u64])?];
    for kind in [SOCK_DGRAM, SOCK_RAW] {
        pairs.push(has_bits(1, SOCKET_TYPE_MASK, kind as u64)?);
    }
    // A user namespace would give back every capability.
    let new_user = CLONE_NEWUSER as u64;
    // Pages of such a mapping can be kept where they count towards no process.
    let shared_memory = (MAP_SHARED | MAP_ANONYMOUS) as u64;
    let another_process = |argument| none_of(argument, &[0]);

    Ok(Calls::from([
        (SYS_socket, sockets),
        (SYS_socketpair, pairs),
        (SYS_ioctl, vec![none_of(1, &HARMLESS_IOCTLS.map(|request| request as u32 as u64))?]),
        (SYS_clone, vec![has_bits(0, new_user, new_user)?]),
        (SYS_mmap, vec![has_bits(3, shared_memory, shared_memory)?]),
        (SYS_prlimit64, vec![another_process(0)?]),
        (SYS_sched_setaffinity, vec![another_process(0)?]),
        (SYS_setpriority, vec![none_of(0, &[PRIO_PROCESS as u64])?, another_process(1)?]),
    ]))
}

/// The uses that make a file which others could run with the user's rights. `openat2` is not
/// allowed at all, because a filter cannot see its mode.
fn setuid_files() -> Result<Calls, Error> {
    // Each call, with the positions of its flags and its mode.
    let calls = [
        (SYS_openat, Some(2), 3),
        (SYS_mknodat, None, 2),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, Some(1), 2),
        #[cfg(target_arch = "x86_64")]
        (SYS_creat, None, 1),
        #[cfg(target_arch = "x86_64")]
        (SYS_mknod, None, 1),
    ];
    let is_set = |argument, bits| condition(argument, SeccompCmpOp::MaskedEq(bits), bits);
    let mut refused = Calls::new();
    for (call, flags, mode) in calls {
        let rules = refused.entry(call).or_default();
        for bit in [S_ISUID, S_ISGID] {
            let has_bit = is_set(mode, u64::from(bit))?;
            let Some(flags) = flags else {
                rules.push(SeccompRule::new(vec![has_bit])?);
                continue;
            };
            // Without one of these flags the mode is not read, and may be any number.
            for flag in [O_CREAT, O_TMPFILE] {
                rules.push(SeccompRule::new(vec![has_bit.clone(), is_set(flags, flag as u64)?])?);
            }
        }
    }
    Ok(refused)
}

fn always<'a>(numbers: impl Iterator<Item = &'a c_long>) -> Calls {
    numbers.map(|&number| (number, Vec::new())).collect()
}

/// Matches where the argument at that position has none of these values.
fn none_of(argument: u8, values: &[u64]) -> Result<SeccompRule, Error> {
    let mut conditions = Vec::new();
    for &value in values {
        conditions.push(condition(argument, SeccompCmpOp::Ne, value)?);
    }
    Ok(SeccompRule::new(conditions)?)
}

/// Matches where the masked bits of the argument at that position have this value.
fn has_bits(argument: u8, mask: u64, value: u64) -> Result<SeccompRule, Error> {
    Ok(SeccompRule::new(vec![condition(argument, SeccompCmpOp::MaskedEq(mask), value)?])?)
}

/// Only the low half is compared, because the kernel reads no more of these arguments.
fn condition(argument: u8, test: SeccompCmpOp, value: u64) -> Result<SeccompCondition, Error> {
    Ok(SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?)
}

fn apply(calls: Calls, on_match: SeccompAction, otherwise: SeccompAction) -> Result<(), Error> {
    let cpu = std::env::consts::ARCH.try_into()?;
    let program: BpfProgram = SeccompFilter::new(calls, otherwise, on_match, cpu)?.try_into()?;
    seccompiler::apply_filter(&program)
}
