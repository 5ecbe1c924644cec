# Writes the profile of an extension that was built with --record-profile.

def self.start_recording
  process = $$
  # A forked worker has a file of its own.
  ::Kernel.at_exit { write_profile($$ == process ? PROFILE_PATH : "#{PROFILE_PATH}.#{$$}") }
end

def self.write_profile(path)
  counts = tallies
  codes = COUNTED.map do |key, calls, sites|
    %({"key":#{key},"calls":#{counts[calls]},"sites":[#{sites.filter_map { site_text(counts, *_1) }.join(",")}]})
  end
  opening = PROFILE[/\A.*?,/]
  if ::File.exist?(path) && !opening.start_with?(::File.binread(path, opening.size) || "")
    return $stderr.puts "pyrope: #{path} is not a profile, so it is not overwritten"
  end

  ::File.binwrite(draft = "#{path}.#{$$}.draft", PROFILE.sub('"CODES"') { "[#{codes.join(",")}]" })
  ::File.rename(draft, path)
rescue ::SystemCallError => error
  $stderr.puts "pyrope: cannot write the profile: #{error.message}"
end

def self.site_text(counts, key, runs, operands)
  runs = [counts[runs], *operands.map { |first| counts[first, 3].sum }].max
  seen = operands.map { |first| [0, 1, "other"].zip(counts[first, 3]).reject { |_, count| count == 0 } }
  %({"key":#{key},"runs":#{runs},"exits":0,"operands":#{seen.inspect}}) if runs > 0
end

start_recording
