# autoload: Internal::Actor

module Internal
  # The state of one Ractor. Its threads are green threads like any others, and a Task's `actor` is nil in the main one.
  class Actor
    @living = {}.compare_by_identity # as keys, without the main one
    @last_id = 1

    class << self
      attr_reader :living

      def main = @main ||= new(Primitive.allocate(Ractor), 1, nil)
      def current = Scheduler.current.actor || main

      def start(ractor, name, block, arguments)
        body = Closures.isolate(block, ractor)
        arguments = Lists.map(arguments) { |argument| Transfer.copy(argument) }
        Isolation.start unless Primitive.has_ractors
        new(ractor, @last_id += 1, name).start(body, arguments)
      end
    end

    attr_reader :ractor, :id, :name, :locals, :default_port, :task
    # The values of its own global variables, while another Ractor runs.
    attr_accessor :globals

    def initialize(ractor, id, name)
      @ractor = ractor
      @id = id
      @name = name
      @locals = {}
      @monitors = []
      @receivers = WaitList.new
      @last_port_id = -1
      @default_port = Primitive.allocate(Ractor::Port).__open(self)
      Primitive.ivar_set(ractor, :@__actor, self)
    end

    def start(body, arguments)
      @globals = Isolation.first_globals
      @task = Task.new
      @task.start(body, arguments)
      @task.actor = self
      Actor.living[self] = true
    end

    def current? = Primitive.same?(self, Actor.current)
    def ended? = !@outcome.nil?
    def next_port_id = @last_port_id += 1
    def locals_lock = @locals_lock ||= Lock.new
    def wait_for_message = @receivers.wait(@ractor, nil)
    def wake_receivers = @receivers.wake_all

    def status
      return "terminated" if ended?

      tasks.all?(&:waiting) ? "blocking" : "running"
    end

    def monitor(port)
      ended? ? port.__offer(@outcome) : @monitors << port
      !ended?
    end

    def unmonitor(port) = @monitors.reject! { |known| Primitive.same?(known, port) }

    def join
      @task ? @task.join(nil) : Scheduler.sleep_until(nil, true) until ended?
      return unless @task.error

      error = Ractor::RemoteError.new("thrown by remote Ractor.")
      Primitive.ivar_set(error, :@ractor, @ractor)
      claim_result
      raise error, cause: @task.error
    end

    # The value is not copied, so only one Ractor may have it.
    def value
      join
      claim_result
      @task.value
    end

    def task_ended(task)
      return unless Primitive.same?(task, @task)

      @outcome = task.error ? :aborted : :exited
      Actor.living.delete(self)
      tasks.each { |other| other.kill if other.alive? }
      @monitors.shift.__offer(@outcome) until @monitors.empty?
    end

    private

    def tasks = Scheduler.tasks.select { |task| Primitive.same?(task.actor || Actor.main, self) }

    def claim_result
      @successor ||= Actor.current
      raise Ractor::Error, "Only the successor ractor can take a value" unless @successor.current?
    end
  end
end
