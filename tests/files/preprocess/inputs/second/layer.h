in_second __has_include_next(<layer.h>)
