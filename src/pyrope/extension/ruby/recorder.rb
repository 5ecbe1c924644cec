# For an extension that was built with --record-profile. It has no native code: each method runs as its bytecode written
# back as Ruby, with a call of `note` before each call of its own.

SAMPLES = 10_000 # of each site's operands
@calls, @runs, @seen, @modules = ::Hash.new(0), ::Hash.new(0), {}, {}

def self.start_recording
  RECORDED.each_with_index do |(code, uses_block), entry|
    define_singleton_method(:"run#{entry}") do |receiver, *parameters, &given|
      block = parameters.shift if uses_block
      @calls[code] += 1
      run_code(code, environment(CODES[code][1], nil, receiver, block && (given || block), *parameters), 0)
    end
  end
  process = $$
  # A forked worker has a file of its own.
  ::Kernel.at_exit { write_profile($$ == process ? PROFILE_PATH : "#{PROFILE_PATH}.#{$$}") }
end

def self.note(counter, *operands)
  return if (@runs[counter] += 1) > SAMPLES

  seen = @seen[counter] ||= operands.map { ::Hash.new(0) }
  operands.each_with_index { |operand, position| seen[position][kind_of(operand)] += 1 }
end

def self.kind_of(value)
  return "bignum" if ::Integer === value && value.bit_length > 62

  name = (klass = watched_class_of(value)) && ::Module.instance_method(:name).bind_call(klass)
  name&.match?(/\A[\w:]+\z/) ? @modules[name] ||= @modules.size : "other"
end

def self.write_profile(path)
  opening = PROFILE[/\A.*?,/]
  if ::File.exist?(path) && !opening.start_with?(::File.binread(path, opening.size) || "")
    return $stderr.puts "pyrope: #{path} is not a profile, so it is not overwritten"
  end

  ::File.binwrite(draft = "#{path}.#{$$}.draft", PROFILE.sub('"MODULES"') { modules_text }.sub('"CODES"') { codes_text })
  ::File.rename(draft, path)
rescue ::SystemCallError => error
  $stderr.puts "pyrope: cannot write the profile: #{error.message}"
end

def self.modules_text
  rest = %("superclass":null,"chain":[],"members":[],"takes_positions":true,"methods":[])
  "[#{@modules.keys.map { |name| %({"name":"#{name}",#{rest}}) }.join(",")}]"
end

def self.codes_text
  codes = COUNTED.map do |key, code, sites|
    listed = sites.filter_map do |site, counter|
      %({"key":#{site},"runs":#{@runs[counter]},"exits":0,"operands":#{@seen[counter].map(&:to_a)}}) if @seen[counter]
    end
    %({"key":#{key},"calls":#{@calls[code]},"sites":[#{listed.join(",")}]})
  end
  "[#{codes.join(",")}]"
end

start_recording
