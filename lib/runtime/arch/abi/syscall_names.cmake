# Writes syscall_names.inc, a {number, {"name"}} row for each system call that the headers know.
separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
execute_process(COMMAND ${CMAKE_C_COMPILER} ${flags} -E -dM -include asm/unistd.h -x c /dev/null
                OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "define __NR_[a-z0-9_]+" rows "${macros}")
list(FILTER rows EXCLUDE REGEX "__NR_(syscalls|arch_specific_syscall)$")  # These are limits.
list(TRANSFORM rows REPLACE "define __NR_(.+)" "{__NR_\\1, {\"\\1\"}},")
list(SORT rows)
list(JOIN rows "\n" rows)
file(CONFIGURE OUTPUT syscall_names.inc CONTENT "${rows}\n")
