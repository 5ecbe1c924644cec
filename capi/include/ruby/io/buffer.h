#ifndef RUBY_IO_BUFFER_H
#define RUBY_IO_BUFFER_H 1

#include "ruby/ruby.h"

#define RUBY_IO_BUFFER_VERSION 2

#define rb_cIOBuffer rb_path2class("IO::Buffer")

#include "ruby/declarations/buffer.h"

#endif
