# The main script of a binary that has spec files built in. It lies at the root of a copy of ruby/spec.
#
# mspec is loaded from the disk and stays on the VM, so that the optimizer's budgets go to the specs.

# This never runs. It tells the optimizer that mspec's methods, which it does not see, return.
if ARGV.empty?
  module UnseenMethods
    define_method(:method_missing) { |*| UnseenMethods.class_variable_get(:@@anything) }
  end

  class Object
    include UnseenMethods
  end
end

# The optimizer expects a block in a file to run on the main object, and would exit at the first use of another.
$example_self = self
load File.join(__dir__, "driver.rb")
