# Flags for everything in the project.

add_compile_definitions(_GNU_SOURCE)

# Without contraction, the SIMD paths and every thread count give the same bits.
add_compile_options(-ffp-contract=off -fno-math-errno)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
                    -Wwrite-strings -Wimplicit-fallthrough
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                    $<$<COMPILE_LANGUAGE:CXX>:-Wmissing-declarations>)
if(SINEW_WERROR)
    add_compile_options(-Werror)
endif()

if(SINEW_SANITIZE)
    add_compile_options(-fsanitize=${SINEW_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${SINEW_SANITIZE})
endif()

if(SINEW_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()
