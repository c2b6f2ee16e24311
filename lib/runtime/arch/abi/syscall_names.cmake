# Writes syscall_names.inc, a {number, {"name"}} row for each system call that the headers know.
execute_process(COMMAND ${CMAKE_C_COMPILER} -E -dM -include asm/unistd.h -x c /dev/null
                OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "__NR_[a-z0-9_]+ [0-9]+" rows "${macros}")
list(TRANSFORM rows REPLACE "__NR_([a-z0-9_]+) ([0-9]+)" "{\\2, {\"\\1\"}},")
list(SORT rows COMPARE NATURAL)
list(JOIN rows "\n" rows)
file(CONFIGURE OUTPUT syscall_names.inc CONTENT "${rows}\n")
