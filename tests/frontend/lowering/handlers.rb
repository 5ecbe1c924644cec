def guarded(done)
  return if done

  work
ensure
  tidy
end

def first(list) = list.each { break it }
